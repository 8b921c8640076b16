// The chart: a column for each period, with its calls above and its stops below.
// Stops are rare beside calls, so each half has a scale of its own.

const MINUTE = 60000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const PERIODS = [
  ...[1, 2, 5, 15, 30].map((n) => [n * MINUTE, count(n, "minute")]),
  ...[1, 2, 3, 6, 12].map((n) => [n * HOUR, count(n, "hour")]),
  ...[1, 2, 7, 14, 30].map((n) => [n * DAY, count(n, "day")]),
];
const MIN_COLUMNS = 12;
const COLUMN_PIXELS = 14;
const SERIES = [
  { name: "calls", noun: "call", has: isCall },
  { name: "stops", noun: "stop", has: wasStopped },
  { name: "would-stop", noun: "would-be stop", has: (event) => event.tags.has("would-stop") },
];

const isoMinute = (time) => new Date(time).toISOString().slice(0, 16);

/** Returns the shortest period, with its name, that covers a span of time in so many columns. */
function periodFor(span, columns) {
  const needed = span / (columns - 1);
  const days = Math.ceil(needed / DAY);
  return PERIODS.find(([length]) => length >= needed) || [days * DAY, count(days, "day")];
}

/** Returns the periods from the first event to the last, each with its count of each series. */
function bucketsOf(events, maxColumns) {
  const times = events.map((event) => Date.parse(event.ts));
  const known = times.filter(Number.isFinite).sort((a, b) => a - b); // an edited record may have any time
  if (!known.length) return { buckets: [] };
  const [length, periodName] = periodFor(last(known) - known[0], maxColumns);
  const first = Math.floor(known[0] / length);
  const columns = Math.max(Math.floor(last(known) / length) - first + 1, MIN_COLUMNS);
  const buckets = Array.from({ length: columns }, (_, index) => (
    { start: (first + index) * length, length, counts: SERIES.map(() => 0) }));
  events.forEach((event, index) => {
    const bucket = buckets[Math.floor(times[index] / length) - first];
    SERIES.forEach((series, place) => {
      if (bucket && series.has(event)) bucket.counts[place] += 1;
    });
  });
  return { buckets, periodName };
}

function drawChart(events, scope) {
  const maxColumns = Math.max(Math.floor(byId("chart").clientWidth / COLUMN_PIXELS), MIN_COLUMNS);
  const { buckets, periodName } = bucketsOf(events, maxColumns);
  if (!buckets.length) {
    byId("readout").replaceChildren();
    byId("chart").replaceChildren(make("p", "quiet", "No events."));
    return;
  }
  const totals = SERIES.map((series) => events.filter(series.has).length);
  const showTotals = () => drawReadout(`${periodName} in each bar`, totals);
  const mostCalls = Math.max(1, ...buckets.map(({ counts }) => counts[0]));
  const mostStops = Math.max(1, ...buckets.map(({ counts }) => counts[1] + counts[2]));
  const columns = make("div", "columns", ...buckets.map((each) => column(each, mostCalls, mostStops, scope)));
  columns.setAttribute("role", "toolbar");
  columns.setAttribute("aria-label", "Periods. The arrow keys move, and Enter shows one period.");
  columns.firstChild.tabIndex = 0;
  columns.addEventListener("keydown", moveAmongColumns);
  columns.addEventListener("mouseleave", showTotals);
  columns.addEventListener("focusout", showTotals);
  const scales = make("div", "scales", scale(mostCalls, "calls"), scale(mostStops, "stops"));
  byId("chart").replaceChildren(scales, columns, timeAxis(buckets));
  showTotals();
}

const scale = (most, noun) => make("div", "", make("span", "", number(most)), make("b", "", noun), make("span", "", "0"));

/** Draws the legend, with the counts of the whole chart or of one column. */
function drawReadout(title, counts) {
  const keys = SERIES.map((series, place) =>
    make("span", "", make("i", `bar ${series.name}`), count(counts[place], series.noun)));
  byId("readout").replaceChildren(...keys, make("span", "quiet", title));
}

function column({ start, length, counts }, mostCalls, mostStops, scope) {
  const [since, until] = [isoMinute(start), isoMinute(start + length - MINUTE)];
  const title = `${minuteOf(since)} to ${length < DAY ? until.slice(11) : minuteOf(until)}`;
  const node = button("", () => { location.hash = addressOf({ ...scope, since, until }); });
  node.append(
    make("span", "", bar("calls", counts[0], mostCalls)),
    make("span", "", bar("would-stop", counts[2], mostStops), bar("stops", counts[1], mostStops)));
  node.tabIndex = -1;
  node.setAttribute("aria-label", `${title}: ${SERIES.map((series, place) => count(counts[place], series.noun)).join(", ")}`);
  for (const type of ["mouseenter", "focus"]) node.addEventListener(type, () => drawReadout(title, counts));
  return node;
}

function bar(name, n, most) {
  if (!n) return null;
  const node = make("i", `bar ${name}`);
  node.style.height = `${(100 * n) / most}%`;
  return node;
}

function timeAxis(buckets) {
  const { start, length } = buckets[0];
  const label = (columns) => minuteOf(isoMinute(start + columns * length)).slice(0, length < DAY ? 16 : 10);
  return make("div", "axis", ...[0, 0.5, 1].map((part) => make("span", "", label(part * buckets.length))));
}

/** The chart is one stop for the Tab key, and the arrow keys move within it. */
function moveAmongColumns(press) {
  const { target: from, currentTarget: columns } = press;
  const to = {
    ArrowLeft: from.previousSibling, ArrowRight: from.nextSibling, Home: columns.firstChild, End: columns.lastChild,
  }[press.key];
  if (!to || press.altKey || press.metaKey) return; // with those, an arrow is Back or Forward
  press.preventDefault();
  from.tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
}
