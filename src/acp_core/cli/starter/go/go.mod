module guard

go 1.24

require acpcontract v0.1.0

replace acpcontract => ./acp-contract
