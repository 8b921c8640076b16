// Generated from contract/contract.yaml by `nox -s gen -- --write`. Do not edit.

module acpcontract

go 1.24
