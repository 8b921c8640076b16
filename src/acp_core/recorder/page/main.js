// Reads the data, draws the page, and draws it again when the filters change.

const { made, note, max_text: maxText, chain, events } = JSON.parse(byId("data").textContent);
events.forEach(classify);
const conversations = groupBy(events, conversationOf);
let drawnScope = null;

function draw(filters) {
  const scope = scopeOf(filters);
  const scoped = inScope(events, scope);
  if (addressOf(scope) !== drawnScope) drawOverview(scoped, scope);
  const shown = matching(scoped, filters);
  const linked = shown.find((event) => String(event.seq) === filters.record);
  drawConversations(shown, conversations, linked);
  if (filters.record && !linked) byId("count").prepend(`Record ${filters.record} is not among these events. `);
  byId("clear").hidden = !FIELDS.some((name) => filters[name]);
}

function drawOverview(scoped, scope) {
  const { agent, project, since, until } = scope;
  const period = [since && `from ${minuteOf(since)}`, until && `up to ${minuteOf(until)}`].join(" ").trim();
  const limits = dotted(agent, project, period);
  byId("narrowed").hidden = !limits;
  byId("narrowed").firstChild.textContent = `Only ${limits}.`;
  drawTotals(scoped, scope);
  drawChart(scoped, scope);
  drawRules(scoped, scope);
  drawnScope = addressOf(scope);
}

/** Shows what the address asks for, and puts the focus on it. */
function followAddress() {
  const filters = filtersInAddress();
  const from = document.activeElement; // drawing may remove it or hide it
  const wasOnTop = Boolean(from.closest("#chart, #narrowed"));
  fillForm(filters);
  draw({ ...filtersInForm(), record: filters.record });
  const linked = document.querySelector(".linked > summary");
  if (linked) {
    linked.focus({ preventScroll: true });
    linked.scrollIntoView({ block: "center" });
  } else if (filters.record || filters.search || filters.outcome || filters.rule || from.id === "clear") {
    byId("events-title").focus({ preventScroll: true });
    byId("events-title").scrollIntoView();
  } else if (wasOnTop) {
    byId("chart").querySelector("[tabindex='0']")?.focus();
  }
}

function followForm() {
  const filters = filtersInForm();
  draw(filters);
  try {
    history.replaceState(null, "", addressOf(filters));
  } catch {
    // A browser may limit how often the address changes. The list is right all the same.
  }
}

byId("scope").textContent = [
  `${count(events.length, "event")} in ${count(conversations.size, "conversation")}.`, note,
  `Made ${minuteOf(made)}. Times are UTC.`,
].join(" ");
byId("searched").textContent =
  `The page holds, and searches, only the first ${number(maxText)} characters of each input and result.`;
byId("filters").addEventListener("input", followForm);
byId("filters").addEventListener("submit", (submit) => submit.preventDefault());
byId("skip").addEventListener("click", () => byId("search").focus());
window.addEventListener("hashchange", followAddress);
document.addEventListener("click", (click) => {
  if (click.target.closest("a")?.href === location.href) followAddress(); // the browser reports no change
});
drawBanner(chain, events);
offerChoices(events);
byId("trouble").hidden = true;
byId("report").hidden = false;
followAddress();
