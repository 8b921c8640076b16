# Who is not covered? Prints a row for each agent that does not enforce, each machine that has gone
# silent, and each user on the roster who has never reported.
#
#   jq -nrf not-covered.jq --rawfile roster roster.txt fleet*.jsonl
#
# The roster has one user.name on each line, and # starts a comment. A machine is silent after 72
# hours, or after `--arg hours N`. With `--arg digest DIGEST`, an agent must enforce that very guard.

def attribute($key): first(.attributes[]? | select(.key == $key) | .value.stringValue) // "";

def statuses:
  inputs | .resourceLogs[]? | .resource as $resource
  | .scopeLogs[]? | select(.scope.name == "acp.status") | .logRecords[]
  | {
      user: ($resource | attribute("user.name")),
      host: ($resource | attribute("host.name")),
      time: ((.timeUnixNano | tonumber) / 1e9),
      ledger: attribute("acp.status.ledger"),
      status: (.body.stringValue | fromjson)
    };

# The last status to arrive from each user on each machine. A machine's own clock may be wrong.
def latest: reduce statuses as $each ({}; .[[$each.user, $each.host] | tojson] = $each) | [.[]];

def roster:
  $ARGS.named.roster // "" | ltrimstr("\ufeff") | [splits("[\r\n]")]
  | map(sub("#.*"; "") | gsub("^\\s+|\\s+$"; "") | select(. != "")) | unique;

def enforces($digest): any(.guards[]; .digest == $digest and (.shadow | not));

# What is wrong with one agent, if anything.
def problem:
  if .state == "broken" then "broken: " + (.findings | join(", "))
  elif .state != "enforcing" then .state
  elif $ARGS.named.digest and (enforces($ARGS.named.digest) | not) then "other-guard"
  else empty
  end;

# Each gap of one machine, as [agent, problem].
def gaps($hours):
  if now - .time > $hours * 3600 then ["-", "silent"]
  elif .time - now > 86400 then ["-", "wrong-clock"]
  elif .status.agents == [] then ["-", .status.state]
  else
    (.status.agents[] | problem as $problem | [.agent, $problem]),
    (select(.ledger != "ok" and any(.status.agents[].guards[]; .records))
      | ["-", "ledger-" + .ledger])
  end;

($ARGS.named.hours // 72 | tonumber) as $hours
| latest as $machines
| [
    ($machines[] | [.user, .host] + gaps($hours) + [.time | floor | todate]),
    ((roster - [$machines[].user])[] | [., "-", "-", "never-reported", "-"])
  ]
| ["User", "Machine", "Agent", "Problem", "Last report"], sort[]
| map(gsub("[[:cntrl:]]"; " ")) | join("\t")
