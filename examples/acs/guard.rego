package guard

import rego.v1

command := input.policy_target.value.command

default call := {"decision": "allow"}

call := {"decision": "deny", "reason": "destructive", "message": "destructive command blocked"} if {
	regex.match(`\brm\s+-\w*(rf|fr)`, command)
} else := {"decision": "escalate", "reason": "push", "message": "A push needs a person's approval."} if {
	regex.match(`\bgit\s+push\b`, command)
}

# Through JSON text, so that the result keeps its shape.
text := json.marshal(input.policy_target.value)

redacted := regex.replace(text, `AKIA[0-9A-Z]{16}`, "[redacted]")

default result := {"decision": "allow"}

result := {
	"decision": "transform",
	"reason": "secret",
	"transform": {"path": "$policy_target", "value": json.unmarshal(redacted)},
} if {
	redacted != text
}
