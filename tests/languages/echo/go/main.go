// Echo answers with the verdict in the event's input, or else with the event itself.
package main

import (
	"encoding/json"
	"log"

	acp "acpcontract"
)

func echo(event acp.ToolCallEvent) (verdict acp.Verdict, err error) {
	given, ok := event.Input["verdict"]
	if !ok {
		verdict = acp.Allow()
		verdict.MutatedOutput, err = json.Marshal(event)
		return verdict, err
	}
	data, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(data, &verdict)
	}
	return verdict, err
}

func main() {
	if err := acp.RunJudge(echo); err != nil {
		log.Fatal(err)
	}
}
