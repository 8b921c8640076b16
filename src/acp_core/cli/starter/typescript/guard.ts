// A guardrail for coding agents. It is started for each event, and gives one verdict.
import { EventKind, allow, ask, deny, runJudge } from "acp-contract";
import type { CommandEffect, ToolCallEvent, Verdict } from "acp-contract";

function judge(event: ToolCallEvent): Verdict {
  if (event.event !== EventKind.PreTool) return allow();
  // To see the effects of a command, run: acp try --effects --shell 'rm -rf build'
  if (!event.effects) return deny("This guard needs --effects.");

  // The deny comes first, so that a yes to a push cannot let a delete through.
  if (event.effects.commands.some(isForcedDelete)) {
    const reason = "rm -rf is not allowed. Delete the files by name.";
    return { ...deny(reason), rule: "no-rm-rf" };
  }
  if (event.effects.commands.some(isPush)) {
    const reason = "A push needs a person's approval.";
    return { ...ask(reason), rule: "ask-before-push" };
  }
  return allow();
}

function isForcedDelete({ program, flags }: CommandEffect): boolean {
  return (
    program === "rm" && flags.includes("recursive") && flags.includes("force")
  );
}

function isPush({ program, subcommand }: CommandEffect): boolean {
  return program === "git" && subcommand[0] === "push";
}

await runJudge(judge);
