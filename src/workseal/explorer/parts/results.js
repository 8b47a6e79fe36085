// What a Cypher query gave, as a table, a chart or a graph.

import { h } from "../dom.js";
import { canvas } from "../drawing/canvas.js";
import { amended } from "../route.js";
import { asText } from "./csv.js";
import { choice } from "./filters.js";
import { number, plural, sentence } from "./words.js";

const MOST_BARS = 100;
const MOST_NODES = 200;

const isNode = (value) =>
  Array.isArray(value?.labels) && typeof value.id === "string" && value.properties;
const isEdge = (value) =>
  typeof value?.type === "string" && value.from && value.to && value.properties;

let drawing;

/** `more` goes at the end of its bar. */
export async function results(result, { as: wanted, measure: named }, more) {
  const { columns, rows, truncated } = result;
  const isNumeric = (n) =>
    rows.some((row) => row[n] !== null) && rows.every((row) => typeof (row[n] ?? 0) === "number");
  const measures = columns.filter((_, n) => columns.length > 1 && isNumeric(n));
  const measure = columns.indexOf(measures.includes(named) ? named : measures.at(-1));
  const found = elements(rows);
  const forms = ["table", measure >= 0 && "chart", found.some(isNode) && "graph"].filter(Boolean);
  const form = forms.includes(wanted) ? wanted : forms.includes("graph") ? "graph" : "table";
  if (form === "graph") drawing ??= await canvas();
  const draw = {
    table: () => table(result),
    chart: () => chart(result, measure),
    graph: () => graph(found),
  };
  const tabs = forms.map((each) =>
    h("a", { href: amended({ as: each }), "aria-current": String(each === form) }, sentence(each)),
  );
  return [
    h(
      "div.bar",
      h("div.switch", tabs),
      form === "chart" &&
        measures.length > 1 &&
        choice(
          "measure",
          "Last column",
          measures.map((column) => [column, column]),
        ),
      h("span.title.dim", plural(rows.length, "row"), truncated && ", and more that were cut off"),
      more,
    ),
    draw[form](),
  ];
}

function table({ columns, rows }) {
  const kind = (value) => ({ class: typeof value === "number" && "number" });
  const cell = (value) => h("td", kind(value), h("div", brief(value)));
  const heads = columns.map((column, n) => h("th", kind(rows[0]?.[n]), column));
  return h(
    "div.scrolling",
    { tabindex: 0 },
    h(
      "table.result",
      h("thead", h("tr", heads)),
      h(
        "tbody",
        rows.map((row) => h("tr", row.map(cell))),
      ),
    ),
  );
}

function brief(value) {
  if (value === null) return h("span.dim", "null");
  if (!(isNode(value) || isEdge(value))) return asText(value);
  const summary = isNode(value)
    ? `(:${value.labels.join(":")} ${nameOf(value)})`
    : `[:${value.type}]`;
  return h("details", h("summary", summary), h("pre", JSON.stringify(value.properties, null, 2)));
}

const nameOf = ({ properties: p }) => asText(p.name ?? p.id ?? p.slug ?? p.seq ?? "");

function chart({ columns, rows }, measure) {
  const shown = rows.slice(0, MOST_BARS);
  const largest = Math.max(...shown.map((row) => Math.abs(row[measure]))) || 1;
  // A bar is named by the columns before its own, or else by the next.
  const before = (row) => (measure > 0 ? row.slice(0, measure) : [row[1]]);
  const label = (row) => before(row).map((each) => (isNode(each) ? nameOf(each) : asText(each)));
  const bars = shown.map((row) => [
    h("span.clip", label(row).join(" · ")),
    h(
      "span.track",
      h("span.fill", {
        class: row[measure] < 0 && "negative",
        style: { width: `${(85 * Math.abs(row[measure])) / largest}%` },
      }),
      row[measure] === null ? "null" : number(row[measure]),
    ),
  ]);
  const cut = rows.length > MOST_BARS && `, for the first ${MOST_BARS} rows`;
  return h(
    "div.scrolling",
    { tabindex: 0 },
    h(
      "div.chart",
      h("span.dim", label(columns).join(" · ")),
      h("span.dim", columns[measure], cut),
      bars,
    ),
  );
}

/** Every node and relationship, however deep it lies. */
function elements(value) {
  if (isNode(value) || isEdge(value)) return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(elements) : [];
}

function graph(found) {
  const distinct = (test) => [
    ...new Map(found.filter(test).map((each) => [each.id, each])).values(),
  ];
  const all = distinct(isNode);
  const nodes = all.slice(0, MOST_NODES).map((node) => {
    const { title, body, label, kind, trusted } = node.properties;
    const top = h(
      "div.top",
      h("span.id.clip", nameOf(node)),
      h("span.chip", node.labels.join(":")),
      trusted === false && h("span.chip.warn", "Not trusted"),
    );
    return {
      id: node.id,
      content: h("div.face", top, h("div.title", asText(title ?? body ?? label ?? kind ?? ""))),
    };
  });
  const ids = new Set(nodes.map((node) => node.id));
  const edges = distinct(isEdge).filter(({ from, to }) => ids.has(from) && ids.has(to));
  const labelled = edges.map(({ from, to, type }) => ({ from, to, label: type }));
  const caption = `The first ${MOST_NODES} of ${plural(all.length, "node")}`;
  return drawing(nodes, labelled, all.length > nodes.length && caption);
}
