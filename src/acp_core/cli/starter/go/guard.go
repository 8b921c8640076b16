// Guard is a guardrail for coding agents. It is started for each event, and gives one verdict.
package main

import (
	"log"
	"slices"

	acp "acpcontract"
)

func judge(event acp.ToolCallEvent) (acp.Verdict, error) {
	if event.Event != acp.EventKindPreTool {
		return acp.Allow(), nil
	}
	// To see the effects of a command, run: acp try --effects --shell 'rm -rf build'
	if event.Effects == nil {
		return acp.Deny("This guard needs --effects."), nil
	}

	// The deny comes first, so that a yes to a push cannot let a delete through.
	if slices.ContainsFunc(event.Effects.Commands, isForcedDelete) {
		verdict := acp.Deny("rm -rf is not allowed. Delete the files by name.")
		return withRule(verdict, "no-rm-rf"), nil
	}
	if slices.ContainsFunc(event.Effects.Commands, isPush) {
		verdict := acp.Ask("A push needs a person's approval.")
		return withRule(verdict, "ask-before-push"), nil
	}
	return acp.Allow(), nil
}

func isForcedDelete(command acp.CommandEffect) bool {
	return command.Program == "rm" &&
		slices.Contains(command.Flags, "recursive") &&
		slices.Contains(command.Flags, "force")
}

func isPush(command acp.CommandEffect) bool {
	return command.Program == "git" && slices.Equal(command.Subcommand, []string{"push"})
}

func withRule(verdict acp.Verdict, rule string) acp.Verdict {
	verdict.Rule = &rule
	return verdict
}

func main() {
	if err := acp.RunJudge(judge); err != nil {
		log.Fatal(err)
	}
}
