"use strict";
const byId = (id) => document.getElementById(id);
const { made, note, chain, problems, events } = JSON.parse(byId("data").textContent);
const WORDS = { deny: "Denied", ask: "Asked", rewrite: "Rewritten", redact: "Redacted", failed: "Failed" };
const KINDS = { prompt_submit: "Prompt", session_start: "Session start" };
// Past this many events, a conversation is drawn only once it is opened.
const DRAWN = 400;

// A string child becomes a text node, and nothing here ever parses markup.
function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const when = (ts) => ts.slice(0, 16).replace("T", " ");
const is = (event, word) => (word === "failed" ? Boolean(event.failure) : event.decision === word);
const notable = (event) => Object.keys(WORDS).some((word) => is(event, word));
const conversationOf = (event) => `${event.agent} ${event.session_id}`;

function lazily(details, draw) {
  const once = () => details.open && details.children.length === 1 && details.append(...draw());
  details.addEventListener("toggle", once);
  once();
  return details;
}

function row(event) {
  const word = event.failure && event.decision === "allow" ? "failed" : event.decision;
  const result = event.event_kind === "post_tool";
  const name = event.tool_name ? event.tool_name + (result ? " result" : "") : KINDS[event.event_kind] || event.event;
  const quiet = word === "allow" && event.delivered === "runs";
  const outcome = quiet
    ? event.event_kind === "pre_tool" && make("span", "quiet", "allow")
    : make("span", "badge", `${word} \u2192 ${event.delivered}`);
  const head = make("summary", "",
    make("time", "", event.ts.slice(11, 19)),
    make("span", event.event_kind === "pre_tool" || !quiet ? "" : "quiet", name),
    make("code", result && quiet ? "quiet" : "", event.summary),
    make("span", "outcome", outcome),
    event.why && make("span", "why", event.why));
  const facts = [`Record ${event.seq}`, event.ts, event.event, `${event.duration_ms} ms`, event.cwd, event.failure];
  return lazily(make("details", `event ${word in WORDS ? word : ""}`, head), () => [make("div", "",
    make("p", "quiet", facts.filter(Boolean).join(" \u00b7 ")),
    ...Object.entries(event.details).flatMap(([title, text]) => [make("h3", "", title), make("pre", "", text)]))]);
}

function conversation(all, shown, open) {
  const badges = Object.keys(WORDS).map((word) => {
    const n = all.filter((event) => is(event, word)).length;
    return n && make("span", `badge ${word}`, `${n} ${WORDS[word].toLowerCase()}`);
  });
  const prompt = all.find((event) => event.event_kind === "prompt_submit");
  const facts = [`${when(all[0].ts)} to ${when(all.at(-1).ts)}`, count(all.length, "event"), all[0].cwd, all[0].session_id];
  const details = make("details", "conversation", make("summary", "",
    make("strong", "", all[0].agent), prompt && make("bdi", "", prompt.summary.slice(0, 90)), ...badges,
    make("div", "quiet", facts.filter(Boolean).join(" \u00b7 "))));
  details.open = open;
  return lazily(details, () => shown.map(row));
}

function draw() {
  const [search, agent, decision, since, until] = ["search", "agent", "decision", "since", "until"].map((id) => byId(id).value);
  const shown = events.filter((event) =>
    (!agent || event.agent === agent) &&
    (!decision || (decision === "notable" ? notable(event) : is(event, decision))) &&
    event.ts >= since && (!until || event.ts.slice(0, until.length) <= until) &&
    event.searched.includes(search.toLowerCase()));
  const groups = [...Map.groupBy(shown, conversationOf)].sort((a, b) => b[1].at(-1).seq - a[1].at(-1).seq);
  let drawn = 0;
  byId("conversations").replaceChildren(...groups.map(([id, some], index) => {
    drawn += some.length;
    return conversation(conversations.get(id), some, index === 0 || drawn <= DRAWN);
  }));
  byId("count").textContent = shown.length
    ? `${count(shown.length, "event")} in ${count(groups.length, "conversation")}, the latest conversation first. Open an event for its details.`
    : "No event matches.";
}

const conversations = Map.groupBy(events, conversationOf);
for (const event of events) {
  const texts = [event.session_id, event.tool_name, event.event, event.summary, event.why, ...Object.values(event.details)];
  event.searched = texts.join("\n").toLowerCase();
}
byId("scope").textContent = `Made ${when(made)}. Times are UTC. Secrets are shown as fingerprints. ${note}`;
byId("chain").className = chain.ok ? "intact" : "broken";
byId("chain").append(
  make("strong", "", chain.ok ? "The chain verified. " : "The chain is broken: do not trust what follows. "),
  `${count(chain.records, "record")}, key ${chain.key_id}, head ${String(chain.head?.hash).slice(0, 16)}.`,
  ...problems.map((text) => make("p", "", text)));
const totals = [["", "Conversations", conversations.size], ["", "Tool calls", events.filter((e) => e.event_kind === "pre_tool").length]];
totals.push(...Object.entries(WORDS).map(([word, label]) => [word, label, events.filter((e) => is(e, word)).length]));
byId("totals").append(...totals.map(([word, label, n]) =>
  make("div", n ? word : "", make("dt", "", label), make("dd", "", n.toLocaleString("en")))));
byId("agent").append(...[...new Set(events.map((event) => event.agent))].sort().map((name) => new Option(name)));
byId("filters").addEventListener("input", draw);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
draw();
