# Which rule is noisiest? Prints a row for each rule, with the most stops, real or would-be, first.
#
#   jq -nrf noisiest-rules.jq fleet*.jsonl
#
# It counts the last 7 days, or `--arg days N`. A judge that names no rule is listed in brackets.

def text_or_list: .stringValue // [.arrayValue.values[]?.stringValue];
def attributes: [.attributes[]? | {key, value: (.value | text_or_list)}] | from_entries;

# Each record in which something fired. The severity of the others is 9, plain INFO.
def records($since):
  inputs | .resourceLogs[]? | (.resource | attributes["user.name"] // "") as $user
  | .scopeLogs[]? | select(.scope.name == "acp.ledger") | .logRecords[]
  | select(.severityNumber > 9 and (.timeUnixNano // 0 | tonumber) / 1e9 >= $since)
  | attributes + {user: $user};

# What one group of judges did, as {rule, column}. Their attributes start with $prefix.
def hits($prefix):
  {"stopped": "stops", "would-stop": "would", "failed": "failures", "would-fail": "failures",
   "not-stopped": "alerts"}[.[$prefix + "outcome"] // ""] as $column
  | (select($column) | (.[$prefix + "rules"] // ["(\(.[$prefix + "judge"] // "unnamed"))"])[]
      | {rule: ., column: $column}),
    (.[$prefix + "alerts"][]? | {rule: ., column: "alerts"});

def count($column): map(select(.column == $column)) | length;

(now - ($ARGS.named.days // 7 | tonumber) * 86400) as $since
| [records($since) | {user, id: .["acp.hash"], hits: [hits("acp.", "acp.shadow_judges.")]}]
| unique_by(.id) # a batch can arrive twice
| map({user} + .hits[])
| group_by(.rule)
| map([.[0].rule, count("stops"), count("would"), count("alerts"), count("failures"),
       (map(.user) | unique | length)])
| ["Rule", "Stops", "Would stop", "Alerts", "Failures", "Users"], sort_by(-.[1] - .[2], -.[3])[]
| map(tostring | gsub("[[:cntrl:]]"; " ")) | join("\t")
