import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";

const DECISIONS = ["allow", "ask", "deny"];
const STDERR_LIMIT = 2000;
/** What the plugin adds to the environment of each hook. */
const variables = {};

/**
 * The answer of the entry for `name` to one event. It never rejects: if the hook is missing,
 * crashes or hangs, the answer is that of the entry's fail mode. A hook that runs `apart` is out of
 * reach of a signal to the host's process group.
 */
async function consult(name, payload, apart = false) {
  const entry = (SETTINGS.hooks[name] ?? SETTINGS.hooks[payload.event])?.[0];
  if (!entry) return { decision: "allow" }; // as on any host, an event with no entry is not judged
  const isShadow = entry.argv.includes("--shadow"); // then nothing that happens may reach the host
  let cause;
  try {
    const { code, stdout, stderr } = await run(entry, JSON.stringify(payload), payload.directory, apart);
    if (isShadow) return { decision: "allow" };
    const reply = parsed(stdout);
    if (DECISIONS.includes(reply?.decision) && (code === 0 || reply.decision === "deny")) return reply;
    // Python exits with 2 as well, if the script of a --warm entry is gone.
    const started = entry.argv[2] !== "-S" || existsSync(entry.argv[3]);
    if (code === 2 && started) return { decision: "deny", reason: stderr || entry.message };
    cause = stderr || `it ended with ${code} and no answer`;
  } catch (error) {
    if (isShadow) return { decision: "allow" };
    cause = error.message;
  }
  const text = `${entry.message} (${cause})`;
  return { decision: entry.failClosed ? "deny" : "allow", reason: text, message: text };
}

function run({ argv: [program, ...args], timeoutMs }, input, cwd, apart) {
  return new Promise((resolve, reject) => {
    // A project's entry finds its command on PATH, and these would let the project shadow it.
    const { PYTHONPATH, PYTHONHOME, ...env } = process.env;
    const detached = apart && process.platform !== "win32"; // there it would open a console
    const child = spawn(program, args, { cwd, env: { ...env, ...variables }, detached, windowsHide: true });
    const out = [];
    const err = [];
    const finish = (code) => {
      clearTimeout(timer);
      const stderr = Buffer.concat(err).toString().trim().slice(0, STDERR_LIMIT);
      resolve({ code, stdout: Buffer.concat(out).toString(), stderr });
    };
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      for (const stream of child.stdio) stream.destroy();
      finish(`a timeout after ${timeoutMs} ms`); // a deny that it has printed still counts
    }, timeoutMs);
    child.on("error", (error) => (clearTimeout(timer), reject(error)));
    child.on("close", (code, signal) => finish(code ?? signal));
    child.stdout.on("data", (chunk) => out.push(chunk));
    child.stderr.on("data", (chunk) => err.push(chunk));
    child.stdin.on("error", () => {}); // it may answer, or die, before it has read everything
    child.stdin.end(input);
  });
}

/** Make an object equal to another, in place. */
function replace(target, source) {
  for (const key of Object.keys(target)) delete target[key];
  Object.assign(target, source);
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Show the person a message. A host that cannot must not change the decision. */
function tell(show, message) {
  if (message) Promise.resolve(message).then(show).catch(() => {});
}

/** The text parts of a message of the model, joined. */
function textOf(message) {
  const parts = Array.isArray(message?.content) ? message.content : [];
  return parts.filter((part) => part?.type === "text").map((part) => part.text).join("\n");
}
