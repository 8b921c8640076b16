// Stands in for a host: `node plugin_host.mjs PLUGIN` loads the plugin, fires the event that is
// described on stdin at its handler, and prints what came of it.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { host, event, args, confirm } = JSON.parse(readFileSync(0, "utf8"));
const plugin = (await import(pathToFileURL(process.argv[2]))).default;
const seen = { told: [], dialogs: [] };
let handlers = {};
let extra = [];

if (host === "amp") {
  plugin({
    on: (name, handler) => (handlers[name] = handler),
    system: { workspaceRoot: pathToFileURL(process.cwd()) },
  });
  process.chdir("/"); // Amp runs a plugin elsewhere
  const ui = {
    notify: async (message) => seen.told.push(message),
    async confirm(options) {
      seen.dialogs.push(options);
      if (confirm === null) throw new Error("no UI");
      return confirm;
    },
  };
  extra = [{ ui }];
} else if (host === "pi") {
  seen.sent = [];
  plugin({
    on: (name, handler) => (handlers[name] = handler),
    sendMessage: ({ content }, { deliverAs }) => seen.sent.push([content, deliverAs]),
  });
  console.error = (message) => seen.told.push(message); // all that a headless run has
  const ui = {
    notify: (message) => seen.told.push(message),
    confirm: async (_, question) => (seen.dialogs.push(question), confirm),
  };
  const sessionManager = { getSessionId: () => "session" };
  extra = [{ cwd: process.cwd(), hasUI: confirm !== null, sessionManager, ui }];
} else if (host === "opencode-1") {
  await plugin.setup({});
  const client = { tui: { showToast: async ({ body }) => seen.told.push(body.message) } };
  handlers = await plugin.server({ client, directory: process.cwd() });
} else {
  const domain = { hook: async (name, handler) => (handlers[name] = handler) };
  // If `confirm` is null, the host grants the permission without consulting the plugin or a person.
  async function assert({ action, metadata }) {
    if (confirm !== null) {
      const check = { action, metadata, effect: "allow" };
      await handlers.evaluate(check);
      if (check.effect === "ask") seen.dialogs.push(check.message);
      if (check.effect === "ask" && !confirm) throw new Error("rejected");
    }
    await new Promise((resolve) => setTimeout(resolve, 1100)); // as slow as a person
  }
  const permission = { ...domain, assert };
  await plugin.setup({ location: { directory: process.cwd() }, tool: domain, session: domain, permission });
}

try {
  seen.returned = await handlers[event](...args, ...extra);
} catch (error) {
  seen.threw = error.message;
}
await new Promise(setImmediate);
console.log(JSON.stringify({ ...seen, args }));
