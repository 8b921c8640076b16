// Run this with `go test`. The guard sees each command as an agent sends it. None is executed.
package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	acp "acpcontract"
)

// verdictOn returns the guard's verdict on a shell command. The test fails if the guard does.
func verdictOn(t *testing.T, command string) acp.Verdict {
	try := exec.Command("acp", "try", "--json", "--effects", "--judge", "exec:./guard",
		"--agent", "claude", "--shell", command)
	try.Stderr = os.Stderr
	output, err := try.Output()
	if err != nil {
		t.Fatalf("acp try: %v\n%s", err, output)
	}
	var outcomes []struct{ Verdict acp.Verdict }
	if err := json.Unmarshal(output, &outcomes); err != nil {
		t.Fatal(err)
	}
	return outcomes[0].Verdict
}

func TestVerdicts(t *testing.T) {
	if output, err := exec.Command("go", "build").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	cases := []struct {
		command  string
		decision acp.Decision
		rule     string
	}{
		{"git commit -m 'Explain rm -rf'", acp.DecisionAllow, ""},
		{"sudo rm -r -f build", acp.DecisionDeny, "no-rm-rf"},
		{"git push && rm -rf build", acp.DecisionDeny, "no-rm-rf"},
		{"git push", acp.DecisionAsk, "ask-before-push"},
	}
	for _, want := range cases {
		got := verdictOn(t, want.command)
		if got.Decision != want.decision || got.GetRule() != want.rule {
			t.Errorf("%s: got %s %q, want %s %q",
				want.command, got.Decision, got.GetRule(), want.decision, want.rule)
		}
	}
}
