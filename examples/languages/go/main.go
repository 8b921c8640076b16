// Guard is a guardrail for coding agents.
package main

import (
	"log"
	"strings"

	acp "acpcontract"
)

func judge(event acp.ToolCallEvent) (acp.Verdict, error) {
	if event.Event != acp.EventKindPreTool {
		return acp.Allow(), nil
	}
	// The command, the path or the URL, whichever this tool has.
	target, _ := event.Input[acp.ToolInputKeys[event.GetTool()]].(string)
	switch event.GetTool() {
	case acp.ToolBash:
		if strings.Contains(target, "rm -rf") {
			return acp.Deny("rm -rf is not allowed."), nil
		}
		if target == "npm install" {
			event.Input["command"] = "npm ci"
			return acp.Verdict{Decision: acp.DecisionAllow, MutatedInput: event.Input}, nil
		}
	case acp.ToolWrite, acp.ToolEdit:
		if cwd := event.Meta.Cwd; cwd == nil || !strings.HasPrefix(target, *cwd+"/") {
			return acp.Deny("Write only below the working directory."), nil
		}
	case acp.ToolWebFetch:
		if !strings.HasPrefix(target, "https://") {
			return acp.Ask("This fetch is not encrypted."), nil
		}
	}
	return acp.Allow(), nil
}

func main() {
	if err := acp.RunJudge(judge); err != nil {
		log.Fatal(err)
	}
}
