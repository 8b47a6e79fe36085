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
    nodes { ${BRIEF} updatedAt } ${PAGE}
  }
}`;
const WITHHELD = "query ($trust: Trust) { items(trust: $trust) { withheldCount } }";
const SEARCH = `query ($text: String!, ${PAGING}) {
  list: search(text: $text, countItems: true, first: $first, after: $after, trust: $trust) {
    nodes { item { ${BRIEF} } } totalCount withheldCount ${PAGE}
  }
}`;
const SIMILAR = `query ($text: String!, $trust: Trust) {
  similar(text: $text, first: 5, trust: $trust) { nodes { item { ${BRIEF} } } }
}`;

const page = (...content) => h("div.scrolling", h("div.page", content));

const frame = (body, withheld) => ({
  title: "Find an item",
  tools: field("text", "Words or an id", { type: "search", class: "long" }),
  withheld: withheld === undefined ? undefined : { item: withheld },
  body,
});

export async function* finder(text, trust) {
  const list = await rows(text ? SEARCH : RECENT, { text, trust }, shownOf("rows", STEP));
  const more = showMore("rows", STEP, list);
  if (text) {
    yield frame(await matches(list, more, { text, trust }), list.withheldCount);
    return;
  }
  const found = list.nodes.map((item) => itemRow(item, time(item.updatedAt)));
  const recent = page(section("Changed last", 0, h("div.rows", found), more));
  if (found.length > 0) yield frame(recent); // Counting goes through every item.
  const { withheldCount } = (await ask(WITHHELD, { trust })).items;
  yield frame(found.length + withheldCount > 0 ? recent : firstSteps(), withheldCount);
}

async function matches({ nodes, totalCount }, more, asked) {
  const items = (hits) =>
    h(
      "div.rows",
      distinctItems(hits).map((item) => itemRow(item)),
    );
  if (totalCount > 0) return page(section("Best matches", totalCount, items(nodes), more));
  const { similar } = await ask(SIMILAR, asked);
  return page(
    h("p.dim", "Nothing holds all those words."),
    similar.nodes.length > 0 && section("Similar", 0, items(similar.nodes)),
  );
}
