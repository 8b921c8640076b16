// The top of the page: the banner about the chain, the totals and the top rules.

const HEADLINES = {
  intact: "The chain verified.",
  incomplete: "The chain verified, but payloads are gone and no purge says so.",
  broken: "The chain is broken: do not trust what follows.",
};
// Each is a value of the Outcome filter, with its label. Those after the first five show only if any event has them.
const TILES = [
  ["calls", "Tool calls"], ["blocked", "Blocked"], ["asked", "Asked"], ["would-stop", "Would stop"], ["alert", "Alerts"],
  ...["unenforced", "failed", "rewritten", "redacted", "would-change", "damaged"].map((tag) => [tag, TAGS.get(tag)]),
];
const FIXED_TILES = 5;
const TOP_RULES = 7;

function drawBanner(chain, events) {
  const problems = chain.problems.map(({ text, seq }) => {
    if (events.some((event) => event.seq === seq)) return make("li", "", link({ record: seq }, "", text));
    return make("li", "", text, seq !== null && " (not among the events of this page)");
  });
  if (chain.more_problems) problems.push(make("li", "", `And ${number(chain.more_problems)} more. See acp ledger verify.`));
  if (chain.stopped) problems.push(make("li", "", "Checking stopped early, so a record with no mark may be damaged too."));
  byId("chain").className = `banner ${chain.state}`;
  byId("chain").append(make("p", "",
    make("strong", "", HEADLINES[chain.state]),
    ` ${count(chain.records, "record")}, key ${chain.key_id}, head ${chain.head}.`));
  if (problems.length) byId("chain").append(make("ul", "", ...problems));
  if (chain.state !== "broken") byId("chain").append(make("p", "quiet small", anchorCaveat(chain)));
}

function anchorCaveat({ anchored }) {
  const unseen = "a cut-off tail, or a rewrite by someone with the key, would not show.";
  if (anchored === null) return `No anchor was given (--anchor), so ${unseen}`;
  return `It matches the anchors up to record ${anchored}. After that record, ${unseen}`;
}

function drawTotals(events, scope) {
  byId("totals").replaceChildren(...TILES.flatMap(([outcome, label], place) => {
    const n = events.filter((event) => hasOutcome(event, outcome)).length;
    if (!n && place >= FIXED_TILES) return [];
    return link({ ...scope, outcome }, `card ${n ? outcome : "none"}`, make("span", "", label), make("b", "", number(n)));
  }));
}

/** Returns each rule with its numbers of stops, would-be stops and alerts, the noisiest first. */
function ruleCounts(events) {
  const rows = new Map();
  const add = (rule, kind) => {
    if (!rows.has(rule)) rows.set(rule, { rule, stops: 0, wouldStop: 0, alerts: 0 });
    rows.get(rule)[kind] += 1;
  };
  for (const { judgements } of events) {
    for (const judgement of judgements.filter(isStop)) {
      for (const rule of rulesOf(judgement)) add(rule, judgement.shadow ? "wouldStop" : "stops");
    }
    for (const rule of new Set(judgements.flatMap((each) => each.alerts))) add(rule, "alerts");
  }
  const noise = (row) => row.stops + row.wouldStop;
  return [...rows.values()].sort((a, b) => noise(b) - noise(a) || b.alerts - a.alerts || a.rule.localeCompare(b.rule));
}

function drawRules(events, scope) {
  const rows = ruleCounts(events);
  if (!rows.length) {
    byId("rules").replaceChildren(make("p", "quiet", "No rule stopped anything or raised an alert."));
    return;
  }
  const cell = (n, tag) => make("td", n ? tag : "none", number(n));
  const row = ({ rule, stops, wouldStop, alerts }) => make("tr", "",
    make("td", "", link({ ...scope, rule }, "", make("code", "", rule))),
    cell(stops, "stops"), cell(wouldStop, "would-stop"), cell(alerts, "alert"));
  const head = make("tr", "", ...["Rule", "Stops", "Would stop", "Alerts"].map((title) => make("th", "", title)));
  const body = make("tbody", "", ...rows.slice(0, TOP_RULES).map(row));
  byId("rules").replaceChildren(make("table", "", make("thead", "", head), body));
  if (rows.length > TOP_RULES) {
    byId("rules").append(button(`Show all ${rows.length} rules`, (pressed) => {
      body.append(...rows.slice(TOP_RULES).map(row));
      body.children[TOP_RULES].querySelector("a").focus();
      pressed.remove();
    }));
  }
}
