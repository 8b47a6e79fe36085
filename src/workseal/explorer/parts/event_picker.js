// The dialog that picks the first of an actor's events to doubt.

import { PAGE, rows } from "../api.js";
import { h, useAnswer, useState } from "../dom.js";
import { amended } from "../route.js";
import { openDialog } from "./dialogs.js";
import { EVENT, telling } from "./events.js";
import { reasons } from "./notices.js";
import { time } from "./words.js";

const STEP = 50;
const EVENTS = `query ($id: ID, $first: Int, $after: String) {
  list: events(actorId: $id, order: NEWEST, first: $first, after: $after) { nodes { ${EVENT} } ${PAGE} }
}`;

export const openEventPicker = ({ id, name }) =>
  openDialog(`The first event that was not ${name}'s own`, EventPicker, { id }, "roomy");

function EventPicker({ id, close }) {
  const [count, setCount] = useState(STEP);
  const { data, error } = useAnswer(() => rows(EVENTS, { id }, count), [count]);
  const row = (event) =>
    h(
      "a.row",
      { key: event.seq, href: amended({ since: event.seq }), onclick: close },
      h("span.id", event.seq),
      h("span.id.clip", event.itemId),
      telling(event),
      time(event.attribution.at),
    );
  return h(
    "div.form",
    error && h("div", { role: "alert" }, reasons(error)),
    data &&
      (data.nodes.length > 0
        ? h("div.rows.bounded", data.nodes.map(row))
        : h("p", "It has written nothing.")),
    h(
      "div.buttons",
      data?.pageInfo.hasNextPage &&
        h("button", { type: "button", onclick: () => setCount(2 * count) }, "Earlier"),
      h("button", { type: "button", onclick: close }, "Close"),
    ),
  );
}
