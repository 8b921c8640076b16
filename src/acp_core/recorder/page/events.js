// The list: conversations, their events, and each event's details. A part is drawn only once it is open.

const CONVERSATIONS_AT_ONCE = 50;
const EVENTS_AT_ONCE = 200;

/** Draws the content of a <details> when it is first open. */
function lazily(details, draw) {
  const once = () => {
    if (details.open && details.children.length === 1) details.append(draw());
  };
  details.addEventListener("toggle", once);
  once();
  return details;
}

/** Returns a list that shows one page of its items, with buttons for those before and after it. */
function paged(items, { size, around, noun, draw }) {
  let start = around < size ? 0 : around - size / 2;
  let end = start + size;
  const drawn = (from, to) => items.slice(from, to).map(draw);
  const above = button("", () => {
    const added = drawn(Math.max(start - size, 0), start);
    start -= added.length;
    above.after(...added);
    relabel();
    last(added).firstChild.focus();
  });
  const below = button("", () => {
    const added = drawn(end, end + size);
    end += added.length;
    below.before(...added);
    relabel();
    added[0].firstChild.focus();
  });
  function relabel() {
    above.hidden = start === 0;
    above.textContent = `Show more (${count(start, noun)} above)`;
    below.hidden = end >= items.length;
    below.textContent = `Show more (${count(items.length - end, noun)} left)`;
  }
  relabel();
  return make("div", "paged", above, ...drawn(start, end), below);
}

/** Draws the events that match, by conversation. `linked` is the event that the address names, if any. */
function drawConversations(shown, conversations, linked) {
  const groups = [...groupBy(shown, conversationOf).values()].sort((a, b) => last(b).seq - last(a).seq);
  const open = new Set(groups.filter((some) => some.includes(linked)));
  let room = EVENTS_AT_ONCE;
  for (const some of groups) {
    if (!open.size || some.length <= room) open.add(some);
    room -= some.length;
  }
  byId("conversations").replaceChildren(paged(groups, {
    size: CONVERSATIONS_AT_ONCE,
    around: groups.findIndex((some) => some.includes(linked)),
    noun: "conversation",
    draw: (some) => conversation(conversations.get(conversationOf(some[0])), some, open.has(some), linked),
  }));
  byId("count").textContent = shown.length
    ? `${count(shown.length, "event")} in ${count(groups.length, "conversation")}, the latest conversation first.`
    : "No event matches.";
}

function conversation(all, shown, isOpen, linked) {
  const badges = [...TAGS].map(([tag, label]) => {
    const n = all.filter((event) => event.tags.has(tag)).length;
    return n && make("span", `badge ${tag}`, tag === "untrusted" ? label : `${label} ${number(n)}`);
  });
  const prompt = all.find((event) => event.event_kind === "prompt_submit" && event.summary);
  const projects = [...new Set(all.map((event) => event.project))].filter(Boolean).join(", ");
  const inShadow = all.some((event) => event.judgements[0].shadow);
  const size = shown.length < all.length ? `${number(shown.length)} of ${count(all.length, "event")}` : count(all.length, "event");
  const details = make("details", "conversation card", make("summary", "",
    make("strong", "", agentOf(all[0])),
    projects && make("bdi", "project", projects),
    inShadow && make("span", "badge would-stop", "Shadow mode"),
    ...badges,
    prompt && make("bdi", "prompt", prompt.summary),
    make("div", "quiet small", dotted(`${minuteOf(all[0].ts)} to ${minuteOf(last(all).ts)}`, size, all[0].session_id))));
  details.open = isOpen;
  const source = all.find((event) => event.untrusted);
  return lazily(details, () => paged(shown, {
    size: EVENTS_AT_ONCE,
    around: shown.indexOf(linked),
    noun: "event",
    draw: (event) => eventRow(event, source, event === linked),
  }));
}

/** Returns an event's row. `source` is the event that brought untrusted text into its conversation, if any did. */
function eventRow(event, source, isLinked) {
  const gravest = [...TAGS.keys()].find((tag) => event.tags.has(tag));
  const isRoutine = !gravest && !isCall(event) && event.event_kind !== "prompt_submit";
  const head = make("summary", isRoutine ? "quiet" : "",
    make("span", "seq", `#${event.seq}`),
    make("time", "", event.ts.slice(11, 19)),
    make("bdi", "name", nameOf(event)),
    make("span", "what",
      event.summary && make("code", "", event.summary),
      event.more && make("span", "more", `\u2026 ${event.more}`),
      event.absence && make("span", "quiet", event.absence)),
    make("span", "badges", ...[...event.badges].map(([label, tag]) => make("span", `badge ${tag}`, label))),
    event.problems.length && make("span", "why damaged", `Damaged: ${event.problems.join("; ")}.`),
    ...event.judgements.map(explanation));
  const details = make("details", `event ${gravest || ""}`, head);
  details.classList.toggle("linked", isLinked);
  details.open = isLinked;
  return lazily(details, () => eventDetails(event, source));
}

/** Returns the line that says who objected or raised an alert, by which rules and why. */
function explanation(judgement) {
  const badges = badgesOfJudgement(judgement);
  if (!badges.length) return null;
  const rules = (label, ids) => ids.length && make("span", "", label, ...ids.map((id) => make("code", "rule", id)));
  return make("span", `why ${badges[0][0]}`,
    make("span", "by",
      make("bdi", "judge", judgement.judge || "Judge not recorded"),
      make("span", "", answerOf(judgement)),
      rules("", judgement.rules),
      rules(onlyAlerts(judgement) ? "" : "and an alert", judgement.alerts)),
    judgement.why && make("bdi", "reason", judgement.why));
}

const onlyAlerts = ({ outcome, failure, rules }) => outcome === "allowed" && !failure && !rules.length;

/** Returns what the judges said, and what the host was told where that differs. */
function answerOf(judgement) {
  const { decision, delivered, outcome, shadow, failure } = judgement;
  const said = failure && decision === "allow" ? "failed" : `said ${decision}`;
  const where = shadow ? " in shadow" : "";
  if (onlyAlerts(judgement)) return `raised an alert${where}`;
  if (outcome === "blocked" && decision !== "deny") return `${said}${where}, which ${shadow ? "would become" : "became"} a block`;
  if (outcome !== "unenforced") return said + where;
  return `${said}${where}, which the host ${delivered === "runs" ? "cannot" : "may not"} enforce here`;
}

/** Returns an event's facts as pairs of a name and a text. */
function factsOf(event) {
  const judged = event.judgements.flatMap((each, place) => {
    const named = (name) => (place ? `Shadow ${name.toLowerCase()}` : name);
    return [
      [named("Decision"), each.decision],
      [each.shadow ? "Would deliver" : "Delivered", each.shadow ? `${each.delivered} (not sent)` : each.delivered],
      [named("Judge"), each.judge],
      [named("Rules"), each.rules.join(", ")],
      [named("Alerts"), each.alerts.join(", ")],
      [named("Failure"), each.failure],
    ];
  });
  return [
    ["Time", event.ts], ["Agent", agentOf(event)], ["Conversation", event.session_id], ["Subagent", event.agent_id],
    ["Project", event.project], ["Folder", event.cwd], ["Event", dotted(event.event, event.tool_name)], ...judged,
    ["Guard", dotted(event.guard, event.guard_digest)], ["Took", event.duration_ms && `${event.duration_ms} ms`],
  ].filter(([, text]) => text);
}

/** Returns an event as plain text, for a ticket or a chat. */
function asText(event) {
  const title = dotted(`Record ${event.seq}`, nameOf(event), ...event.badges.keys(), event.absence);
  const facts = factsOf(event).map(([name, text]) => `${name}: ${text}`);
  const problems = event.problems.map((text) => `Problem: ${text}`);
  const parts = Object.entries(event.details || {}).map(([name, text]) => `\n${name}:\n${text}`);
  return [title, ...facts, ...problems, ...parts].join("\n");
}

function eventDetails(event, source) {
  const permalink = link({ record: event.seq }, "", `Record ${event.seq}`);
  const outcome = make("span", "copied");
  outcome.setAttribute("role", "status");
  const facts = factsOf(event).map(([name, text]) => make("div", "", make("dt", "", name), make("dd", "", text)));
  return make("div", "",
    make("div", "actions", permalink,
      button("Copy", () => copy(asText(event), outcome)),
      button("Copy link", () => copy(permalink.href, outcome)),
      outcome),
    untrustedNote(event, source),
    make("dl", "", ...facts),
    ...Object.entries(event.details || {}).flatMap(([name, text]) => [make("h3", "", name), make("pre", "", text)]));
}

function untrustedNote(event, source) {
  if (event.untrusted) return make("p", "", "This brought untrusted text into the conversation.");
  if (!source || source.seq > event.seq) return null;
  return make("p", "", "Untrusted text came in earlier, with ", link({ record: source.seq }, "", `record ${source.seq}`), ".");
}

/** Puts text on the clipboard. Where the browser refuses, it shows the text selected. */
async function copy(text, outcome) {
  try {
    await navigator.clipboard.writeText(text);
    outcome.replaceChildren("Copied.");
  } catch {
    const shown = make("pre", "", text);
    outcome.replaceChildren("The browser refused. Copy the selected text:", shown);
    getSelection().selectAllChildren(shown);
  }
}
