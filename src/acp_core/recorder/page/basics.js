// What every part of the page uses: making elements, and the words for what became of an event.
"use strict";

const byId = (id) => document.getElementById(id);

window.addEventListener("error", (error) => {
  byId("cause").textContent = error.message;
  byId("trouble").hidden = false;
});

/** Returns a new element. A string child becomes a text node: nothing here ever parses markup. */
function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function button(label, onClick) {
  const node = make("button", "", label);
  node.type = "button";
  node.addEventListener("click", () => onClick(node));
  return node;
}

const NUMBERS = new Intl.NumberFormat("en");
const number = (n) => NUMBERS.format(n);
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const minuteOf = (ts) => ts.slice(0, 16).replace("T", " ");
const dotted = (...parts) => parts.filter(Boolean).join(" \u00b7 ");
const last = (items) => items[items.length - 1];

/** Returns a map from each key to the items that have it. */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// The tags that an event can have, the gravest first. Each is also a class with a colour.
const TAGS = new Map([
  ["damaged", "Damaged"],
  ["blocked", "Blocked"],
  ["asked", "Asked"],
  ["unenforced", "Not enforced"],
  ["failed", "Failed"],
  ["would-stop", "Would stop"],
  ["rewritten", "Rewritten"],
  ["redacted", "Redacted"],
  ["would-change", "Would change"],
  ["alert", "Alert"],
  ["untrusted", "Untrusted text"],
]);
// For each outcome in shadow, its tag and its label.
const IN_SHADOW = {
  blocked: ["would-stop", "Would block"],
  asked: ["would-stop", "Would ask"],
  rewritten: ["would-change", "Would rewrite"],
  redacted: ["would-change", "Would redact"],
  unenforced: ["alert", "Would object"],
};

const isStop = (judgement) => judgement.outcome === "blocked" || judgement.outcome === "asked";
const isCall = (event) => event.event_kind === "pre_tool";
const wasStopped = (event) => event.tags.has("blocked") || event.tags.has("asked");

/** Returns the tags of one judgement, each with the label of its badge. */
function badgesOfJudgement(judgement) {
  const { outcome, shadow, failure, alerts } = judgement;
  const badges = [];
  if (outcome !== "allowed") badges.push(shadow ? IN_SHADOW[outcome] : [outcome, TAGS.get(outcome)]);
  if (failure) badges.push(["failed", shadow ? "Failed in shadow" : "Failed"]);
  if (alerts.length) badges.push(["alert", "Alert"]);
  return badges;
}

/** Returns the rules behind a decision. A stop that names none goes under its judge. */
function rulesOf(judgement) {
  if (judgement.rules.length || !isStop(judgement)) return judgement.rules;
  return [`(${judgement.judge || "no rule"})`]; // as `in_place_of_rule` in history.py
}

/** Gives an event the fields that the page works out: its badges, its tags and all its rules. */
function classify(event) {
  const badges = event.judgements.flatMap(badgesOfJudgement);
  if (event.problems.length) badges.unshift(["damaged", TAGS.get("damaged")]);
  if (event.untrusted) badges.push(["untrusted", TAGS.get("untrusted")]);
  event.badges = new Map(badges.map(([tag, label]) => [label, tag]));
  event.tags = new Set(event.badges.values());
  event.rules = new Set(event.judgements.flatMap((each) => [...rulesOf(each), ...each.alerts]));
}

const KINDS = new Map([["prompt_submit", "Prompt"], ["session_start", "Session start"]]);

/** Returns what kind of event this is, such as "Bash", "Bash result" or "Prompt". */
function nameOf(event) {
  if (!event.tool_name) return KINDS.get(event.event_kind) || event.event;
  return event.event_kind === "post_tool" ? `${event.tool_name} result` : event.tool_name;
}

const agentOf = (event) => event.agent_name || event.agent;
const conversationOf = (event) => `${event.agent}\n${event.session_id}`;
