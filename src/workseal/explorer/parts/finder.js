// The item view before an item is chosen: a search, or else what changed last.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { field } from "./controls.js";
import { BRIEF, itemRow } from "./items.js";
import { firstSteps, section } from "./notices.js";
import { time } from "./words.js";

const RECENT = `query ($trust: Trust) {
  items(order: RECENTLY_UPDATED, first: 40, trust: $trust) { nodes { ${BRIEF} updatedAt } withheldCount }
}`;
const SEARCH = `query ($text: String!, $id: ID!, $trust: Trust) {
  items(filter: {ids: [$id]}, trust: $trust) { nodes { ${BRIEF} } }
  search(text: $text, first: 40, trust: $trust) { nodes { item { ${BRIEF} } } withheldCount }
}`;

export async function finder(text, trust) {
  const { items, search } = await ask(text ? SEARCH : RECENT, { text, id: text, trust });
  const hits = [...items.nodes, ...(search?.nodes ?? []).map((hit) => hit.item)];
  const rows = [...new Map(hits.map((item) => [item.id, item])).values()].map((item) =>
    text ? itemRow(item) : itemRow(item, time(item.updatedAt)),
  );
  const { withheldCount } = search ?? items;
  const list = rows.length > 0 ? h("div.rows", rows) : h("p.dim", "Nothing holds all those words.");
  return {
    title: "Find an item",
    tools: field("text", "Words or an id", { type: "search", class: "long" }),
    withheld: withheldCount,
    body:
      text || rows.length + withheldCount > 0
        ? h(
            "div.scrolling",
            h("div.page", section(text ? "Best matches" : "Changed last", 0, list)),
          )
        : firstSteps(),
  };
}
