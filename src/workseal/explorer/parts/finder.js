// The item view before an item is chosen: a search, or else what changed last.

import { ask, PAGE, rows } from "../api.js";
import { h } from "../dom.js";
import { field, showMore, shownOf } from "./filters.js";
import { distinctItems } from "./item_field.js";
import { BRIEF, itemRow } from "./items.js";
import { firstSteps, section } from "./notices.js";
import { time } from "./words.js";

const STEP = 40;
const PAGING = "$first: Int, $after: String, $trust: Trust";
const RECENT = `query (${PAGING}) {
  list: items(order: RECENTLY_UPDATED, first: $first, after: $after, trust: $trust) {
    nodes { ${BRIEF} updatedAt } withheldCount ${PAGE}
  }
}`;
const SEARCH = `query ($text: String!, ${PAGING}) {
  list: search(text: $text, countItems: true, first: $first, after: $after, trust: $trust) {
    nodes { item { ${BRIEF} } } totalCount withheldCount ${PAGE}
  }
}`;
const SIMILAR = `query ($text: String!, $trust: Trust) {
  similar(text: $text, first: 5, trust: $trust) { nodes { item { ${BRIEF} } } }
}`;

export async function finder(text, trust) {
  const list = await rows(text ? SEARCH : RECENT, { text, trust }, shownOf("rows", STEP));
  const more = showMore("rows", STEP, list);
  const page = (...content) => h("div.scrolling", h("div.page", content));
  const frame = (body) => ({
    title: "Find an item",
    tools: field("text", "Words or an id", { type: "search", class: "long" }),
    withheld: { item: list.withheldCount },
    body,
  });
  if (!text) {
    const found = list.nodes.map((item) => itemRow(item, time(item.updatedAt)));
    const isEmpty = found.length + list.withheldCount === 0;
    return frame(
      isEmpty ? firstSteps() : page(section("Changed last", 0, h("div.rows", found), more)),
    );
  }
  const items = (hits) =>
    h(
      "div.rows",
      distinctItems(hits).map((item) => itemRow(item)),
    );
  if (list.totalCount > 0)
    return frame(page(section("Best matches", list.totalCount, items(list.nodes), more)));
  const { nodes } = (await ask(SIMILAR, { text, trust })).similar;
  return frame(
    page(
      h("p.dim", "Nothing holds all those words."),
      nodes.length > 0 && section("Similar", 0, items(nodes)),
    ),
  );
}
