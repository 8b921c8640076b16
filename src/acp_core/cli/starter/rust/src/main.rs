//! A guardrail for coding agents. It is started for each event, and gives one verdict.

use acp_contract::{run_judge, CommandEffect, EventKind, ToolCallEvent, Verdict};

fn judge(event: ToolCallEvent) -> Verdict {
    if event.event != EventKind::PreTool {
        return Verdict::allow();
    }
    // To see the effects of a command, run: acp try --effects --shell 'rm -rf build'
    let Some(effects) = event.effects else {
        return Verdict::deny("This guard needs --effects.");
    };

    // The deny comes first, so that a yes to a push cannot let a delete through.
    if effects.commands.iter().any(is_forced_delete) {
        return Verdict::deny("rm -rf is not allowed. Delete the files by name.")
            .with_rule("no-rm-rf");
    }
    if effects.commands.iter().any(is_push) {
        return Verdict::ask("A push needs a person's approval.").with_rule("ask-before-push");
    }
    Verdict::allow()
}

fn is_forced_delete(command: &CommandEffect) -> bool {
    let has = |name: &str| command.flags.iter().any(|flag| flag == name);
    command.program == "rm" && has("recursive") && has("force")
}

fn is_push(command: &CommandEffect) -> bool {
    command.program == "git" && command.subcommand == ["push"]
}

fn main() -> std::io::Result<()> {
    run_judge(judge)
}
