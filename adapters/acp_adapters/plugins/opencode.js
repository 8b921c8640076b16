// Version 1 takes its hooks from `server`, and version 2 from `setup`. In both, a handler blocks by
// throwing, and a plugin that throws while it loads is skipped in silence.
import { createHash, randomUUID } from "node:crypto";

// Version 2 refuses two plugins with one id, and a project may have this one beside the user's.
const ID = `acp-hook.${createHash("sha256").update(import.meta.url).digest("hex").slice(0, 8)}`;
// --auto approves every dialog at once, and nothing tells a plugin that it is on.
const QUICKEST_PERSON_MS = 1000;
// Version 1 shows one toast at a time, and its own toast about a blocked prompt replaces ours.
const SECOND_TOAST_MS = 1000;
const TURN_ENDS = /^session\.(idle|execution\.(succeeded|failed|interrupted))$/;
const HAS_LIFECYCLE = SETTINGS.hooks["session.idle"]?.[0].argv.includes("--lifecycle");
const EDIT_TOOLS = ["edit", "write", "patch"]; // their permission check has the action "edit"

/**
 * Tell the hook of every MCP server, since one that a plugin adds is in no settings file. `list`
 * gives their names. If it fails, the hook goes by the settings and by what it was told before.
 */
async function reportServers(tool, list) {
  if (!tool?.includes("_")) return; // no MCP tool has such a name
  try {
    const servers = Object.fromEntries((await list()).map((name) => [name, []]));
    const earlier = parsed(variables.ACP_MCP_SERVERS ?? process.env.ACP_MCP_SERVERS);
    variables.ACP_MCP_SERVERS = JSON.stringify({ ...servers, ...earlier });
  } catch {}
}

/**
 * Build the handlers that both versions of opencode share.
 *
 * `common` holds the fields that go into every payload. `show(text)` shows the person a message.
 * `explain(text, sessionID)` says why a prompt was blocked, since opencode shows only a server
 * error. `session(id)` looks a session up, to find its parent.
 */
function guard(common, show, explain, session) {
  const started = new Set();
  const parents = new Map(); // a subagent has a session of its own
  const turns = new Map(); // for each session, what the end of its turn will report
  const note = (sessionID, facts) => turns.set(sessionID, { ...turns.get(sessionID), ...facts });
  const answer = async (name, payload, apart) => {
    const { sessionID } = payload;
    if (!parents.has(sessionID)) {
      await session(sessionID).then((found) => parents.set(sessionID, found?.parentID), () => {});
    }
    const reply = await consult(name, { ...payload, ...common, parentID: parents.get(sessionID) }, apart);
    tell(show, reply.message);
    return reply;
  };
  const enforce = async (name, payload) => {
    const reply = await answer(name, payload);
    if (reply.decision !== "allow") throw new Error(reply.reason);
    return reply;
  };
  /** The context for a prompt. Neither version reliably tells a plugin that a session starts. */
  const prompt = async (payload) => {
    const { sessionID } = payload;
    const start = started.has(sessionID) ? {} : await answer("session.start", { event: "session.start", sessionID });
    if (!started.has(sessionID) && parents.get(sessionID)) await answer("subagent.start", { event: "subagent.start", sessionID });
    const isContinuation = payload.parts?.every((part) => part.synthetic);
    if (!isContinuation) turns.delete(sessionID);
    const reply = await answer("prompt", payload);
    if (reply.decision !== "allow") {
      await explain(`A guardrail blocked the prompt: ${reply.reason}`, sessionID).catch(() => {});
      throw new Error(reply.reason);
    }
    started.add(sessionID);
    return [start.context, reply.context].filter(Boolean).join("\n\n");
  };
  /** Judge the end of a turn. The reply's `keepWorking` is the text with which to send the agent back. */
  const endTurn = async (event, details) => {
    const { sessionID } = details;
    const turn = HAS_LIFECYCLE ? { continued: false, ...turns.get(sessionID) } : {};
    // Version 2 first sends SIGTERM to its whole process group, so the hook runs apart from that.
    const reply = await answer("session.idle", { ...details, ...turn, event }, true);
    turns.set(sessionID, { continued: Boolean(turn.continued || reply.keepWorking) });
    return reply;
  };
  // opencode does not wait for a listener, but before it exits it does wait for `settled`.
  let heard = Promise.resolve();
  const hear = (event, details, sendBack) => {
    if (!TURN_ENDS.test(event) || !started.has(details?.sessionID)) return;
    const { sessionID } = details;
    const judge = async () => {
      const { keepWorking } = await endTurn(event, details);
      if (keepWorking) await sendBack(keepWorking, sessionID, parents.get(sessionID));
    };
    heard = heard.then(judge).catch(() => {});
  };
  const compaction = (sessionID) => answer("session.compacting", { event: "session.compacting", sessionID });
  return { answer, enforce, prompt, note, endTurn, hear, compaction, settled: () => heard };
}

function addContext(result, text) {
  if (Array.isArray(result.content)) result.content = [...result.content, { type: "text", text }];
  else if (typeof result.content === "string") result.content += `\n\n${text}`;
}

async function server({ client, directory }) {
  const toast = (message) => client.tui.showToast({ body: { message, variant: "warning" } });
  const explain = async (text) => {
    if (process.argv.includes("run")) return console.error(text);
    setTimeout(() => tell(toast, text), SECOND_TOAST_MS);
    return toast(text);
  };
  const session = async (id) => (await client.session.get({ path: { id } })).data;
  const { enforce, prompt, note, hear, compaction, settled } = guard({ directory }, toast, explain, session);
  const lastPrompts = new Map();
  // The turn has ended by now. A new prompt is too late for `run`, and for a subagent's caller.
  const sendBack = async (text, id, parent) => {
    if (parent || process.argv.includes("run")) return explain(`A guardrail is not satisfied: ${text}`);
    tell(toast, `A guardrail sent the agent back to work: ${text}`);
    const { agent, model } = lastPrompts.get(id) ?? {};
    await client.session.promptAsync({ path: { id }, body: { agent, model, parts: [{ type: "text", text, synthetic: true }] } });
  };
  return {
    async event({ event: { type, properties } }) {
      if (type === "session.error") note(properties.sessionID, { interrupted: true });
      hear(type, properties, sendBack);
    },
    dispose: settled,
    "experimental.text.complete": async ({ sessionID }, { text }) => void note(sessionID, { lastMessage: text }),
    "experimental.session.compacting": async ({ sessionID }) => void (await compaction(sessionID)),
    async "tool.execute.before"(input, output) {
      await reportServers(input.tool, async () => Object.keys((await client.mcp.status()).data));
      const reply = await enforce("execute.before", { ...input, ...output, event: "tool.execute.before" });
      if (reply.input) replace(output.args, reply.input); // a new object would be ignored
    },
    async "tool.execute.after"(input, output) {
      const reply = await enforce("execute.after", { ...input, output, event: "tool.execute.after" });
      if (reply.output) replace(output, reply.output);
      if (!reply.context) return;
      if (typeof output.output === "string") output.output += `\n\n${reply.context}`;
      addContext(output, reply.context);
    },
    async "chat.message"(input, output) {
      lastPrompts.set(input.sessionID, output.message);
      const text = await prompt({ ...input, ...output, event: "chat.message" });
      if (!text) return;
      const { id: messageID, sessionID } = output.message;
      const id = `${output.parts.at(-1)?.id ?? "prt_"}${randomUUID()}`; // parts are ordered by id
      output.parts.push({ id, messageID, sessionID, type: "text", text, synthetic: true });
    },
  };
}

/** What the model said last in a session of version 2. */
async function lastMessage(ctx, sessionID) {
  const messages = await ctx.session.context({ sessionID });
  return textOf(messages.findLast((message) => message.type === "assistant"));
}

async function setup(ctx) {
  if (!ctx.tool?.hook) return; // version 1 calls this too
  const common = { directory: ctx.location.directory, home: homedir() };
  const explain = async (text, sessionID) => ctx.session.synthetic({ sessionID, text, description: text, resume: false });
  const session = async (sessionID) => ctx.session.get({ sessionID });
  const { answer, enforce, prompt, note, endTurn, hear, compaction, settled } = guard(common, () => {}, explain, session);
  const dialogs = new Map(); // the reason of each ask that is open
  const fetches = new Set(); // the webfetch calls that were judged as tools
  const approvals = new Map(); // the approved calls that have yet to end, by id
  const scripts = new Set(); // the ids of running `execute` calls, which the calls inside them share

  /** Whether a permission check is the prompt for an approved call, whose input is still the same. */
  function isApproved(check) {
    const { call, input } = approvals.get(check.source?.id) ?? {};
    if (!call || check.effect !== "ask" || check.message) return false; // a message is another plugin's
    const action = EDIT_TOOLS.includes(call.tool) ? "edit" : call.tool;
    return check.action === action && JSON.stringify(call.input) === input;
  }

  /**
   * Enforce a reply: return if the call may run, and throw if not. An ask opens a dialog. The
   * "evaluate" hook below removes its key from `dialogs`, so a key that is left was never shown.
   */
  async function decide(e, reply, subject, source) {
    if (reply.decision === "allow") return;
    if (reply.decision === "deny") throw new Error(reply.reason);
    const key = randomUUID();
    const opened = Date.now();
    dialogs.set(key, reply.reason);
    try {
      const { sessionID, agent } = e;
      const action = `${e.tool ?? e.action}? A guardrail asks: ${reply.reason}`; // all that the dialog shows
      await ctx.permission.assert({ sessionID, agent, action, resources: [subject], metadata: { key }, source });
      if (dialogs.has(key) || Date.now() - opened < QUICKEST_PERSON_MS) {
        throw new Error("A guardrail wants a person to approve this, and an automatic approval does not count.");
      }
    } finally {
      dialogs.delete(key);
    }
  }

  await ctx.tool.hook("execute.before", async (e) => {
    await reportServers(e.tool, async () => (await ctx.mcp.list()).data.map(({ name }) => name));
    const reply = await answer("execute.before", { ...e, event: "execute.before" });
    const input = reply.input ?? e.input;
    await decide(e, reply, `${e.tool} ${JSON.stringify(input)}`, { type: "tool", messageID: e.messageID, id: e.id });
    e.input = input;
    if (e.tool === "execute") scripts.add(e.id);
    if (reply.approve && !scripts.has(e.id)) approvals.set(e.id, { call: e, input: JSON.stringify(input) });
    else approvals.delete(e.id);
    if (e.tool === "webfetch") fetches.add(`${e.id} ${input?.url}`);
  });
  await ctx.permission.hook("evaluate", async (e) => {
    // Only an ask may become "allow": anything else would override the user's own deny rules.
    if (isApproved(e)) {
      e.effect = "allow";
    } else if (dialogs.has(e.metadata?.key)) {
      Object.assign(e, { effect: "ask", message: dialogs.get(e.metadata.key) });
      dialogs.delete(e.metadata.key);
    } else if (e.action === "webfetch" && !fetches.has(`${e.source?.id} ${e.resources[0]}`)) {
      try {
        await decide(e, await answer("execute.before", { ...e, event: "evaluate" }), `fetch ${e.resources[0]}`, e.source);
      } catch (error) {
        Object.assign(e, { effect: "deny", message: error.message });
      }
    }
  });
  await ctx.tool.hook("execute.after", async (e) => {
    fetches.delete(`${e.id} ${e.input?.url}`);
    approvals.delete(e.id);
    if (e.tool === "execute") scripts.delete(e.id);
    const failed = e.status === "error";
    const error = failed ? { _tag: e.error._tag, message: e.error.message } : undefined;
    const reply = await enforce("execute.after", { ...e, error, event: "execute.after" });
    if (failed) {
      e.error.message = [reply.output?.message ?? e.error.message, reply.context].filter(Boolean).join("\n\n");
    } else {
      e.result = reply.output ?? { ...e.result };
      if (reply.context) addContext(e.result, reply.context);
    }
  });
  await ctx.session.hook("prompt", async (e) => {
    const text = await prompt({ ...e, event: "prompt" });
    if (text) e.prompt.text += `\n\n${text}`;
  });
  // A note that is added before the session is idle would send the agent back, so it waits.
  const notes = new Map();
  const showNote = async (sessionID) => {
    const description = notes.get(sessionID); // the person reads this, and the model `text`
    if (!notes.delete(sessionID)) return;
    await ctx.session.synthetic({ sessionID, text: "A guardrail left a note for the person.", description, resume: false });
  };
  if (HAS_LIFECYCLE) {
    await ctx.session.hook("compaction", async ({ sessionID }) => void (await compaction(sessionID)));
    await ctx.session.hook("experimental.idle", async ({ sessionID, background }) => {
      note(sessionID, { lastMessage: await lastMessage(ctx, sessionID).catch(() => undefined) });
      const { keepWorking, message } = await endTurn("session.idle", { sessionID, background });
      if (keepWorking) await ctx.session.synthetic({ sessionID, text: keepWorking, description: keepWorking });
      else if (message) notes.set(sessionID, message);
    });
  }
  const listen = async () => {
    for await (const { type, data } of ctx.event.subscribe()) {
      // With --lifecycle, a turn that succeeds has been judged already.
      if (!HAS_LIFECYCLE || /failed|interrupted/.test(type)) hear(type, data, () => {});
      else if (TURN_ENDS.test(type)) await showNote(data.sessionID).catch(() => {});
    }
  };
  if (SETTINGS.hooks["session.idle"]) listen().catch(() => {});
  return settled;
}

export default { id: ID, server, setup };
