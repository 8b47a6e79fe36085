// What a Cypher query gave, as a table, a chart, a graph or a CSV file.

import { h } from "../dom.js";
import { canvas } from "../drawing/canvas.js";
import { amended } from "../route.js";
import { number, plural, sentence } from "./words.js";

const MOST_BARS = 100;
const MOST_NODES = 200;
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;

const isNode = (value) =>
  Array.isArray(value?.labels) && typeof value.id === "string" && value.properties;
const isEdge = (value) =>
  typeof value?.type === "string" && value.from && value.to && value.properties;
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

let drawing;

export async function results(result, wanted, name) {
  const { columns, rows, truncated } = result;
  const measure = columns.findIndex(
    (_, n) => n > 0 && rows.length > 0 && rows.every((row) => typeof row[n] === "number"),
  );
  const found = elements(rows);
  const forms = ["table", measure > 0 && "chart", found.some(isNode) && "graph"].filter(Boolean);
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
      h("span.title.dim", plural(rows.length, "row"), truncated && ", and more that were cut off"),
      h("button", { type: "button", onclick: () => download(result, name) }, "Download CSV"),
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
  const bars = shown.map((row) => [
    h("span.clip", isNode(row[0]) ? nameOf(row[0]) : asText(row[0])),
    h(
      "span.track",
      h("span.fill", {
        class: row[measure] < 0 && "negative",
        style: { width: `${(85 * Math.abs(row[measure])) / largest}%` },
      }),
      number(row[measure]),
    ),
  ]);
  const cut = rows.length > MOST_BARS && `, for the first ${MOST_BARS} rows`;
  return h(
    "div.scrolling",
    h("div.chart", h("span.dim", columns[0]), h("span.dim", columns[measure], cut), bars),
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
    const { title, body, label, kind } = node.properties;
    const top = h(
      "div.top",
      h("span.id.clip", nameOf(node)),
      h("span.chip", node.labels.join(":")),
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

function download({ columns, rows }, name) {
  const cell = (value) => {
    if (value === null || typeof value === "number") return value ?? "";
    const text = asText(value);
    return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
  };
  const lines = [columns, ...rows].map((row) => `${row.map(cell).join()}\r\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  h("a", { href, download: `${name}.csv` }).click();
  URL.revokeObjectURL(href);
}
