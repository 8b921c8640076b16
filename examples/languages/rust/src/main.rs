use acp_contract::{run_judge, tool_input_key, EventKind, ToolCallEvent, Verdict};

fn judge(event: ToolCallEvent) -> Verdict {
    let (EventKind::PreTool, Some(tool)) = (event.event, event.tool.as_deref()) else {
        return Verdict::allow();
    };
    // The command, the path or the URL, whichever this tool has.
    let target = tool_input_key(tool)
        .and_then(|key| event.input.get(key)?.as_str())
        .unwrap_or_default();
    let below = |cwd: &str| target.starts_with(&format!("{cwd}/"));
    match tool {
        "Bash" if target.contains("rm -rf") => Verdict::deny("rm -rf is not allowed."),
        "Bash" if target == "npm install" => {
            let mut input = event.input;
            input.insert("command".into(), "npm ci".into());
            Verdict::allow().with_mutated_input(input)
        }
        "Write" | "Edit" if !event.meta.cwd.as_deref().is_some_and(below) => {
            Verdict::deny("Write only below the working directory.")
        }
        "WebFetch" if !target.starts_with("https://") => {
            Verdict::ask("This fetch is not encrypted.")
        }
        _ => Verdict::allow(),
    }
}

fn main() -> std::io::Result<()> {
    run_judge(judge)
}
