// The filters. They live in the address after the #, so Back, Reload and a link all restore them.

const FIELDS = ["search", "outcome", "rule", "agent", "project", "since", "until"];
// These narrow the totals, the chart and the top rules too. The others narrow only the list.
const SCOPE_FIELDS = ["agent", "project", "since", "until"];
// The choices of the Outcome filter that are not one tag.
const GROUPS = new Map([
  ["notable", { label: "Anything with a badge", has: (event) => event.tags.size > 0 }],
  ["stopped", { label: "Blocked or asked", has: wasStopped }],
  ["calls", { label: "Tool calls", has: isCall }],
]);

function filtersInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries([...FIELDS, "record"].map((name) => [name, given.get(name) || ""]));
}

const filtersInForm = () => Object.fromEntries(FIELDS.map((name) => [name, byId(name).value]));
const scopeOf = (filters) => Object.fromEntries(SCOPE_FIELDS.map((name) => [name, filters[name]]));
const addressOf = (filters) => `#${new URLSearchParams(Object.entries(filters).filter(([, value]) => value))}`;

/** Returns a link to this page with other filters. */
function link(filters, className, ...children) {
  const node = make("a", className, ...children);
  node.href = addressOf(filters);
  return node;
}

function offerChoices(events) {
  const offer = (id, choices) => {
    for (const [value, label] of choices) byId(id).add(new Option(label, value));
  };
  const sorted = (values) => [...new Set(values)].filter(Boolean).sort().map((value) => [value, value]);
  offer("outcome", [...GROUPS].map(([value, group]) => [value, group.label]));
  offer("outcome", TAGS);
  offer("rule", sorted(events.flatMap((event) => [...event.rules])));
  offer("agent", [...new Map(events.map((event) => [event.agent, agentOf(event)]))].sort());
  offer("project", sorted(events.map((event) => event.project)));
}

function fillForm(filters) {
  for (const name of FIELDS) {
    const field = byId(name);
    field.value = filters[name];
    // An address that was made for another report may name a rule that this one lacks.
    if (field.selectedIndex === -1) field.add(new Option(filters[name], filters[name], false, true));
  }
}

function inScope(events, { agent, project, since, until }) {
  return events.filter((event) =>
    (!agent || event.agent === agent) &&
    (!project || event.project === project) &&
    (!since || event.ts >= since) &&
    (!until || event.ts.slice(0, until.length) <= until));
}

function hasOutcome(event, outcome) {
  return GROUPS.has(outcome) ? GROUPS.get(outcome).has(event) : event.tags.has(outcome);
}

function matching(events, { search, outcome, rule }) {
  const terms = termsOf(search);
  return events.filter((event) =>
    (!outcome || hasOutcome(event, outcome)) &&
    (!rule || event.rules.has(rule)) &&
    terms.every((term) => hasTerm(event, term)));
}

/** Returns the words and the quoted phrases of a search. */
function termsOf(search) {
  const found = search.toLowerCase().matchAll(/"([^"]*)"?|\S+/g);
  return [...found].map(([word, phrase]) => ({ text: phrase ?? word, isRecord: /^#\d+$/.test(word) }));
}

function hasTerm(event, { text, isRecord }) {
  if (isRecord) return Number(text.slice(1)) === event.seq;
  event.searched = event.searched || searchedText(event);
  return text === String(event.seq) || event.searched.includes(text);
}

function searchedText(event) {
  return [
    `record ${event.seq}`, event.agent, event.agent_name, event.session_id, event.agent_id, event.project,
    event.guard, event.guard_digest, event.cwd, event.event, nameOf(event), event.summary, event.absence,
    ...event.badges.keys(), ...event.rules, ...event.problems, ...Object.values(event.details || {}),
    ...event.judgements.flatMap((each) => [each.shadow ? "shadow" : "", each.decision, each.judge, each.failure, each.why]),
  ].join("\n").toLowerCase();
}
