// Run this with `npm test`. The guard sees each command as an agent sends it. None is executed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import type { Verdict } from "acp-contract";

/** Return the guard's verdict on a shell command. It throws if the guard fails. */
function verdictOn(command: string): Verdict {
  const guard = ["--effects", "--judge", "exec:node dist/guard.js"];
  const action = ["--agent", "claude", "--shell", command];
  const output = execFileSync("acp", ["try", "--json", ...guard, ...action], {
    encoding: "utf8",
  });
  return JSON.parse(output)[0].verdict;
}

const cases = [
  { command: "git commit -m 'Explain rm -rf'", decision: "allow" },
  { command: "sudo rm -r -f build", decision: "deny", rule: "no-rm-rf" },
  { command: "git push && rm -rf build", decision: "deny", rule: "no-rm-rf" },
  { command: "git push", decision: "ask", rule: "ask-before-push" },
];

for (const { command, decision, rule } of cases) {
  test(command, () => {
    const verdict = verdictOn(command);
    assert.equal(verdict.decision, decision);
    assert.equal(verdict.rule, rule);
  });
}
