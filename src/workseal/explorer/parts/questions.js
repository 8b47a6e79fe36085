// The dialog that says why one item waits for another.

import { ask } from "../api.js";
import { h, useAnswer, useState } from "../dom.js";
import { current } from "../route.js";
import { openDialog } from "./dialogs.js";
import { ItemField } from "./item_field.js";
import { BRIEF, itemRow } from "./items.js";
import { reasons } from "./notices.js";

const PATH = `query ($from: ID!, $to: ID!, $trust: Trust) { path(from: $from, to: $to, trust: $trust) { ${BRIEF} } }`;

export const openWhy = (id) => openDialog(`Why does ${id} wait?`, Why, { id }, "roomy");

function Why({ id, close }) {
  const [from, setFrom] = useState(null);
  const find = async () => from && ask(PATH, { from, to: id, trust: current().trust });
  const { data, error, keys } = useAnswer(find, [from]);
  function onsubmit(event) {
    event.preventDefault();
    setFrom(event.currentTarget.elements.from.value.trim());
  }
  return h(
    "form.form",
    { onsubmit },
    h(ItemField, { label: "For which item?", name: "from", required: true, autofocus: true }),
    h(
      "div",
      { "aria-live": "polite" },
      error && reasons(error),
      data?.path && h("div.rows.bounded", { onclick: close }, data.path.map(step)),
      data && !data.path && h("p", `${id} does not wait for ${keys[0]}.`),
    ),
    h(
      "div.buttons",
      h("button", { type: "button", onclick: close }, "Close"),
      h("button.primary", { type: "submit" }, "Ask"),
    ),
  );
}

function step(item, n, path) {
  const before = path[n - 1];
  if (!before) return itemRow(item);
  const how =
    before.parentId === item.id
      ? `waits for its child ${before.id}`
      : item.parentId === before.id
        ? `waits as a child of ${before.id}`
        : `is blocked by ${before.id}`;
  return itemRow(item, h("span.dim.fixed", how));
}
