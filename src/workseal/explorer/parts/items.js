// An item in brief: as a row of a list, or as a card. Its title is always shown with its caveats.

import { h } from "../dom.js";
import { to } from "../route.js";
import { caveats } from "./authors.js";
import { icon } from "./icons.js";
import { number } from "./words.js";

export const TITLE = "id title attribution { verdict withdrawn endorsedBy { name } }";
export const BRIEF = `${TITLE} role outcome priority isReady parentId claim { actor { name } }`;

export const UNFINISHED = ["QUEUE", "WORK", "REVIEW", "BLOCKED"];

/** The lists of the API that a view can be narrowed to. */
export const ONLY = [
  ["ready", "Ready"],
  ["blocked", "Blocked"],
];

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
  if (item.claim) {
    const name = h("span.clip", item.claim.actor.name);
    return h("span.chip", { title: "Its holder" }, icon("agents"), name);
  }
  if (item.isReady) return h("span.chip.good", "Ready");
  return item.isHeldBack && item.role !== "BLOCKED" && h("span.chip", "Blocked");
}

export const itemTitle = (item) => [
  h("span.title.clip", { title: item.title }, item.title),
  caveats(item.attribution),
];

export const itemLine = (item) => [stateIcon(item), h("span.id.clip", item.id), itemTitle(item)];

export const itemRow = (item, ...more) =>
  h(
    "a.row",
    { href: to("item", item.id), key: item.id },
    itemLine(item),
    more.length ? more : standing(item),
  );

export function itemCard(item, ...marks) {
  const doubts = caveats(item.attribution);
  return [
    h("div.top", stateIcon(item), h("span.id.clip", item.id), marks, standing(item)),
    doubts.length > 0 && h("div.top.doubts", doubts),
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
