// A field for the ids of items, which suggests them by their words.

import { ask } from "../api.js";
import { h, useAnswer, useRef, useState } from "../dom.js";
import { BRIEF } from "./items.js";

const RECENT = `query ($trust: Trust) {
  items(order: RECENTLY_UPDATED, first: 8, trust: $trust) { nodes { ${BRIEF} } }
}`;
const SEARCH = `query ($text: String!, $trust: Trust) {
  search(text: $text, first: 12, trust: $trust) { nodes { item { ${BRIEF} } } }
}`;

/** The best few items for some words or an id, or else those that changed last. */
export async function suggested(text, trust) {
  if (!text.trim()) return (await ask(RECENT, { trust })).items.nodes;
  return distinctItems((await ask(SEARCH, { text, trust })).search.nodes);
}

/** A search may find an item twice: by its own text and by a note's. */
export const distinctItems = (hits) => [
  ...new Map(hits.map(({ item }) => [item.id, item])).values(),
];

let lists = 0;

/** Several ids are separated by commas. */
export function ItemField({ label, name, value, ...attributes }) {
  const [typed, setTyped] = useState("");
  const list = useRef(`items-${++lists}`).current;
  const [, before, last] = typed.match(/^(.*,\s*)?(.*)$/s);
  const { data } = useAnswer(() => suggested(last, "VERIFIED"), [last], 150);
  const oninput = ({ target }) => setTyped(target.value);
  const own = { name, list, oninput, defaultValue: value ?? "", autocomplete: "off" };
  return h(
    "label",
    h("span", label),
    h("input", { ...own, placeholder: "An id, or words to find it", ...attributes }),
    h(
      "datalist",
      { id: list },
      data?.map(({ id, title }) => h("option", { value: `${before ?? ""}${id}`, label: title })),
    ),
  );
}
