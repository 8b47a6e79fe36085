// A field for the ids of items, which suggests them by their words.

import { ask } from "../api.js";
import { h, useAnswer, useRef, useState } from "../dom.js";
import { current } from "../route.js";
import { BRIEF, itemLine } from "./items.js";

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

const MOST_SUGGESTED = 6;

let lists = 0;

/**
 * Several ids are separated by commas. It draws its own list, because a browser's `datalist` hides each
 * suggestion that doesn't contain the typed text letter for letter.
 */
export function ItemField({ label, name, value, ...attributes }) {
  const [{ typed, place }, setState] = useState({}); // `typed` is unset while the list is closed.
  const [input, id] = [useRef(), useRef(`items-${++lists}`).current];
  const [, before = "", words] = typed?.match(/^(.*,\s*)?(.*)$/s) ?? [];
  const find = async () => (words === undefined ? [] : suggested(words, current().trust));
  const { data = [], keys } = useAnswer(find, [words], 150);
  const isWanted = keys?.[0] === words && !data.some((item) => item.id === words.trim());
  const items = isWanted ? data.slice(0, MOST_SUGGESTED) : [];
  // Several words can't be an id, so then Enter takes the best match.
  const chosen = place ?? (/\S\s+\S/.test(words) ? 0 : -1);
  const close = () => setState({});

  function take(item) {
    input.current.value = before + item.id;
    close();
  }

  function onkeydown(event) {
    const { key, target } = event;
    const by = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (by && items.length === 0) setState({ typed: target.value });
    else if (by) setState({ typed, place: Math.max(0, Math.min(items.length - 1, chosen + by)) });
    else if (key === "Enter" && items[chosen]) take(items[chosen]);
    else if (key === "Escape" && items.length > 0) close();
    else {
      if (key === "Enter") close();
      return;
    }
    event.preventDefault();
  }

  const own = {
    ref: input,
    name,
    defaultValue: value ?? "",
    autocomplete: "off",
    placeholder: "An id, or words to find it",
    role: "combobox",
    "aria-expanded": String(items.length > 0),
    "aria-controls": id,
    "aria-activedescendant": Boolean(items[chosen]) && `${id}-${chosen}`,
    oninput: ({ target }) => setState({ typed: target.value }),
    onblur: close,
    onkeydown,
  };
  const options = items.map((item, n) =>
    h(
      "div.row",
      {
        id: `${id}-${n}`,
        role: "option",
        "aria-selected": String(n === chosen),
        onclick: () => take(item),
      },
      itemLine(item),
    ),
  );
  const list = {
    id,
    role: "listbox",
    "aria-label": "Suggestions",
    onmousedown: (event) => event.preventDefault(), // The field keeps the focus.
  };
  return h(
    "div",
    h("label", h("span", label), h("input", { ...own, ...attributes })),
    options.length > 0 &&
      h("div.options.suggestions", { ...list, style: beside(input.current) }, options),
  );
}

/** Below the field, or above it if there is more room there. */
function beside(field) {
  const { left, width, top, bottom } = field.getBoundingClientRect();
  const side =
    top > innerHeight - bottom ? { bottom: `${innerHeight - top}px` } : { top: `${bottom}px` };
  return { left: `${left}px`, width: `${width}px`, ...side };
}
