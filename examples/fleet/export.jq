# Prints the records of one ledger as an export, for `acp ledger verify`. The key is the resource
# attribute acp.key_id.
#
#   jq -nrf export.jq --arg key KEY_ID fleet*.jsonl > export.jsonl

[
  inputs | .resourceLogs[]?
  | select(any(.resource.attributes[]; .key == "acp.key_id" and .value.stringValue == $key))
  | .scopeLogs[]? | select(.scope.name == "acp.ledger") | .logRecords[].body.stringValue
]
| unique # a batch can arrive twice
| sort_by((try fromjson.seq catch null))[]
