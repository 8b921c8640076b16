// No document says what Amp does when a handler throws, so none does.
import { fileURLToPath } from "node:url";

export default function (amp) {
  async function answer(name, event, ctx) {
    let directory;
    try {
      directory = fileURLToPath(String(amp.system.workspaceRoot)); // the process runs elsewhere
    } catch {} // there is no workspace
    const reply = await consult(name, { ...event, event: name, directory });
    tell((message) => ctx.ui.notify(message), reply.message);
    return reply;
  }

  async function approved(event, reply, ctx) {
    const text = `${reply.reason}\n\n${event.tool} ${JSON.stringify(reply.input ?? event.input, null, 2)}`;
    const message = text.replace(/^/gm, "    "); // a code block, since the dialog renders Markdown
    try {
      return (await ctx.ui.confirm({ title: "A guardrail asks", message, requireHuman: true })) === true;
    } catch {
      return false; // nobody can be asked
    }
  }

  amp.on("tool.call", async (event, ctx) => {
    const reply = await answer("tool.call", event, ctx);
    const runs = reply.decision === "allow" || (reply.decision === "ask" && (await approved(event, reply, ctx)));
    const message = reply.decision === "ask" ? "A guardrail wants a person to approve this, and none did." : reply.reason;
    if (!runs) return { action: "reject-and-continue", message }; // the reason for an ask is the person's
    return reply.input ? { action: "modify", input: reply.input } : { action: "allow" };
  });
  amp.on("tool.result", async (event, ctx) => {
    const reply = await answer("tool.result", event, ctx);
    if (reply.decision !== "allow") return { status: "error", error: reply.reason, output: reply.reason };
    if (!reply.output) return undefined;
    // Both fields are set, in case Amp keeps the original of one that is left out.
    const blanks = event.status === "done" ? { output: "" } : { output: "", error: "" };
    return { ...blanks, ...reply.output, status: event.status };
  });
  const continuations = new Map(); // for each thread, the text that last sent it back to work
  amp.on("agent.start", async (event, ctx) => {
    if (event.message !== continuations.get(event.thread?.id)) continuations.delete(event.thread?.id);
    const { context } = await answer("agent.start", event, ctx);
    return context ? { message: { content: context } } : {};
  });
  if (SETTINGS.hooks["session.start"]) {
    amp.on("session.start", async (event, ctx) => {
      await answer("session.start", event, ctx);
    });
  }
  if (SETTINGS.hooks["agent.end"]) {
    amp.on("agent.end", async (event, ctx) => {
      const continued = continuations.has(event.thread?.id);
      const lastMessage = textOf(event.messages?.findLast?.((message) => message?.role === "assistant"));
      const { keepWorking } = await answer("agent.end", { ...event, continued, lastMessage }, ctx);
      if (!keepWorking) return undefined;
      continuations.set(event.thread?.id, keepWorking);
      return { action: "continue", userMessage: keepWorking };
    });
  }
}
