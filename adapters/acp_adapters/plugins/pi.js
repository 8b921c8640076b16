// A throw in `tool_call` blocks the call. One in `tool_result` lets the original result through, so
// that handler never throws.
export default function (pi) {
  async function answer(name, event, ctx, more = {}) {
    const about = { cwd: ctx.cwd, hasUI: ctx.hasUI, sessionId: ctx.sessionManager.getSessionId() };
    const reply = await consult(name, { ...event, ...more, type: name, ctx: about, directory: ctx.cwd, home: homedir() });
    tell((message) => show(ctx, message), reply.message);
    return reply;
  }
  const show = (ctx, message) => (ctx.hasUI ? ctx.ui.notify(message, "warning") : console.error(message));
  const asBlock = (text) => ({ type: "text", text });
  const on = (name, handler) => SETTINGS.hooks[name] && pi.on(name, handler);

  on("tool_call", async (event, ctx) => {
    const reply = await answer("tool_call", event, ctx);
    if (reply.decision === "deny") return { block: true, reason: reply.reason };
    if (reply.decision === "ask") {
      const question = `${reply.reason}\n\n${event.toolName} ${JSON.stringify(reply.input ?? event.input)}`;
      const isApproved = ctx.hasUI && (await ctx.ui.confirm("A guardrail asks", question)) === true;
      if (!isApproved) return { block: true, reason: "A guardrail wants a person to approve this, and none did." };
    }
    if (reply.input) replace(event.input, reply.input); // a new object would be ignored
    return undefined;
  });

  on("tool_result", async (event, ctx) => {
    const reply = await answer("tool_result", event, ctx).catch((error) => ({ decision: "deny", reason: error.message }));
    // `details` and `structuredContent` hold the output again, so each is replaced with the rest.
    if (reply.decision !== "allow") return { content: [asBlock(reply.reason)], details: {}, structuredContent: {}, isError: true };
    if (!reply.output && !reply.context) return undefined;
    const { content, details, structuredContent } = reply.output ?? event;
    return { content: reply.context ? [...content, asBlock(reply.context)] : content, details, structuredContent };
  });

  let context = []; // what goes before the model with the next prompt
  let continued = false;
  on("session_start", async (event, ctx) => {
    context.push((await answer("session_start", event, ctx)).context);
  });
  on("input", async (event, ctx) => {
    if (event.source !== "extension") continued = false;
    const reply = await answer("input", { ...event, images: undefined }, ctx);
    if (reply.decision !== "allow") {
      tell((message) => show(ctx, message), `A guardrail blocked the prompt: ${reply.reason}`);
      return { action: "handled" };
    }
    const added = [...context, reply.context].filter(Boolean);
    context = [];
    return added.length ? { action: "transform", text: [event.text, ...added].join("\n\n") } : undefined;
  });

  on("agent_end", async (event, ctx) => {
    const last = event.messages?.findLast((message) => message.role === "assistant");
    const facts = { continued, lastMessage: textOf(last), stopReason: last?.stopReason };
    const { keepWorking } = await answer("agent_end", {}, ctx, facts);
    if (!keepWorking) return;
    continued = true;
    pi.sendUserMessage(keepWorking, { deliverAs: "followUp" });
  });
  for (const name of ["session_before_compact", "session_shutdown"]) {
    on(name, async (_, ctx) => void (await answer(name, {}, ctx)));
  }
}
