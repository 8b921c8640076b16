// Seen on Pi 1.10.0. A throw in `tool_call` blocks the call. One in `tool_result` or `input` lets
// the original through, so those handlers never throw.
import { fileURLToPath } from "node:url";

const FILE_TOOLS = ["read", "write", "edit", "grep", "find", "ls"];
const UNUSUAL_SPACES = /[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g;

/** A tool's input, with the path that Pi will open in place of the model's spelling of it. */
function withPlainPath({ toolName, input }) {
  if (!FILE_TOOLS.includes(toolName) || typeof input?.path !== "string") return input;
  let path = input.path.replace(UNUSUAL_SPACES, " ").replace(/^@/, "");
  try {
    if (path.startsWith("file://")) path = fileURLToPath(path);
  } catch {} // Pi fails on it too
  // A rewrite sends this path back, and Pi must not take a second @ off it.
  return { ...input, path: path.startsWith("@") ? `./${path}` : path };
}

const textBlock = (text) => ({ type: "text", text });
/** A message for the model that Pi does not take for the person's prompt. */
const customMessage = (content, display) => ({ customType: "acp-hook", content, display });

export default function (pi) {
  const on = (name, handler) => SETTINGS.hooks[name] && pi.on(name, handler);
  const show = (ctx, text) => tell((message) => (ctx.hasUI ? ctx.ui.notify(message, "warning") : console.error(message)), text);

  async function answer(name, event, ctx) {
    const session = { sessionId: ctx.sessionManager.getSessionId(), hasUI: ctx.hasUI };
    const reply = await consult(name, { ...event, ...session, type: name, directory: ctx.cwd, home: homedir() });
    show(ctx, reply.message);
    return reply;
  }
  const answerOrDeny = (...args) => answer(...args).catch((error) => ({ decision: "deny", reason: error.message }));
  const addContext = (text, deliverAs = "nextTurn") => text && pi.sendMessage(customMessage(text, false), { deliverAs });

  on("tool_call", async (event, ctx) => {
    const input = withPlainPath(event);
    const reply = await answer("tool_call", { ...event, input }, ctx);
    if (reply.decision === "deny") return { block: true, reason: reply.reason };
    if (reply.decision === "ask") {
      const question = `${reply.reason}\n\n${event.toolName} ${JSON.stringify(reply.input ?? input)}`;
      const isApproved = ctx.hasUI && (await ctx.ui.confirm("A guardrail asks", question)) === true;
      if (!isApproved) return { block: true, reason: "A guardrail wants a person to approve this, and none did." };
    }
    if (reply.input) replace(event.input, reply.input); // a new object would be ignored
    return undefined;
  });

  on("tool_result", async (event, ctx) => {
    const reply = await answerOrDeny("tool_result", { ...event, input: withPlainPath(event) }, ctx);
    // Two more fields hold copies of the output. If our reply leaves them out, Pi drops
    // `structuredContent` but keeps the original `details`, so a deny must overwrite that.
    if (reply.decision !== "allow") return { content: [textBlock(reply.reason)], details: {}, isError: true };
    if (!reply.output && !reply.context) return undefined;
    const { content = [], details, structuredContent } = reply.output ?? event;
    return { content: reply.context ? [...content, textBlock(reply.context)] : content, details, structuredContent };
  });

  on("session_start", async (event, ctx) => {
    addContext((await answer("session_start", event, ctx)).context);
  });

  on("input", async (event, ctx) => {
    const reply = await answerOrDeny("input", { ...event, images: undefined }, ctx);
    if (reply.decision !== "allow") {
      show(ctx, `A guardrail blocked the prompt: ${reply.reason}`);
      return { action: "handled" };
    }
    addContext(reply.context, event.streamingBehavior);
    return undefined;
  });

  let continued = false;
  pi.on("agent_settled", () => void (continued = false));
  on("agent_before_settle", async ({ outcome, entries, context, continue: goesOn }, ctx) => {
    const lastMessage = textOf(context.contextMessages.findLast((message) => message.role === "assistant"));
    const { keepWorking } = await answer("agent_before_settle", { outcome, continued, lastMessage }, ctx);
    continued ||= Boolean(keepWorking || goesOn); // another extension may have sent the agent back
    if (!keepWorking) return undefined;
    return { entries: [...entries, { type: "custom_message", ...customMessage(keepWorking, true) }], continue: true };
  });

  // The event before a compaction holds the whole conversation, so none of it is sent.
  for (const name of ["session_before_compact", "session_shutdown"]) {
    on(name, async (_, ctx) => void (await answer(name, {}, ctx)));
  }
}
