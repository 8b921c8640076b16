import { allow, ask, deny, EventKind, runJudge } from "acp-contract";
import type { ToolCallEvent, Verdict } from "acp-contract";

function judge({ event, tool, input, meta }: ToolCallEvent): Verdict {
  if (event !== EventKind.PreTool) return allow();
  if (tool === "Bash") {
    const command = String(input.command);
    if (command.includes("rm -rf")) return deny("rm -rf is not allowed.");
    if (command === "npm install") {
      return {
        decision: "allow",
        mutated_input: { ...input, command: "npm ci" },
      };
    }
  } else if (tool === "Write" || tool === "Edit") {
    if (!meta.cwd || !String(input.file_path).startsWith(`${meta.cwd}/`)) {
      return deny("Write only below the working directory.");
    }
  } else if (tool === "WebFetch" && !String(input.url).startsWith("https://")) {
    return ask("This fetch is not encrypted.");
  }
  return allow();
}

await runJudge(judge);
