// An item in brief: as a row of a list, or as a card.

import { h } from "../dom.js";
import { to } from "../route.js";
import { caveat } from "./authors.js";
import { icon } from "./icons.js";
import { number } from "./words.js";

export const BRIEF = `id title role outcome priority isReady parentId
  claim { actor { name } } attribution { verdict withdrawn endorsedBy { name } }`;

export const UNFINISHED = ["QUEUE", "WORK", "REVIEW", "BLOCKED"];

export const STATES = {
  queue: "Queue",
  work: "In work",
  review: "In review",
  blocked: "Paused",
  done: "Done",
  cancelled: "Cancelled",
};

export const stateOf = (item) => (item.outcome ?? item.role).toLowerCase();

export const stateIcon = (item) => icon(stateOf(item), STATES[stateOf(item)]);

/** The most useful single thing to say about an item's state. */
export function standing(item) {
  if (item.claim)
    return h(
      "span.chip",
      { title: "Its holder" },
      icon("agents"),
      h("span.clip", item.claim.actor.name),
    );
  return item.isReady && h("span.chip.good", "Ready");
}

export function itemRow(item, ...more) {
  return h(
    "a.row",
    { href: to("item", item.id), "data-key": item.id },
    stateIcon(item),
    h("span.id.clip", item.id),
    h("span.title.clip", { title: item.title }, item.title),
    caveat(item.attribution),
    more.length ? more : standing(item),
  );
}

export function itemCard(item, ...marks) {
  return [
    h(
      "div.top",
      stateIcon(item),
      h("span.id.clip", item.id),
      marks,
      caveat(item.attribution) ?? standing(item),
    ),
    h("div.title", { title: item.title }, item.title),
  ];
}

/** A page of items, and how many it leaves out. */
export function itemRows({ nodes, totalCount }, more = () => []) {
  return h(
    "div.rows",
    nodes.map((item) => itemRow(item, ...more(item))),
    leftOut(totalCount - nodes.length),
  );
}

export const leftOut = (count) => count > 0 && h("p.row.dim", `and ${number(count)} more`);
