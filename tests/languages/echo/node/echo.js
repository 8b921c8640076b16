// Answers with the verdict in the event's input, or else with the event itself.
import { allow, runJudge } from "acp-contract";

await runJudge(async (event) => {
  console.log("This must not reach stdout.");
  return event.input.verdict ?? { ...allow(), mutated_output: event };
});
