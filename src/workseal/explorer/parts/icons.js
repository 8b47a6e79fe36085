// Line icons on a 16 by 16 grid. Each state has a shape of its own, so colour is never needed.

import { h } from "../dom.js";

const RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Z";

// An outline, and then what is filled.
const SHAPES = {
  queue: [RING],
  work: [RING, "M8 4.5a3.5 3.5 0 0 1 0 7Z"],
  review: [RING, "M8 4.5A3.5 3.5 0 1 1 4.5 8H8Z"],
  blocked: [`${RING}M6.5 5.8v4.4M9.5 5.8v4.4`],
  done: [`${RING}M5.5 8.2l1.8 1.8 3.2-3.7`],
  cancelled: [`${RING}M6 6l4 4M10 6l-4 4`],
  critical: ["", "M8 3l5 5-5 5-5-5Z"],
  home: ["M2.5 7.5 8 2.5l5.5 5v6h-4v-4h-3v4h-4Z"],
  fleet: ["M2 4h6M5 8h9M3.5 12h6"],
  memory: ["M4 2h8v12l-4-3-4 3Z"],
  search: ["M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.3 10.3 13.5 13.5"],
  move: ["M3 8h10M9.5 4.5 13 8l-3.5 3.5"],
  graph: ["M1.5 6h4v4h-4ZM10.5 2h4v4h-4ZM10.5 10h4v4h-4ZM5.5 8H8V4h2.5M8 8v4h2.5"],
  board: ["M2 2.5h4.5v11H2ZM9.5 2.5H14v7H9.5Z"],
  item: ["M3.5 2h9v12h-9ZM6 5.5h4M6 8.5h4"],
  inbox: ["M2 9l2-6h8l2 6v4H2ZM2 9h3.5l1 1.5h3l1-1.5H14"],
  agents: ["M8 2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5ZM3 13.5c.5-4.5 9.5-4.5 10 0"],
  log: [`${RING}M8 4.8V8l2.2 1.4`],
  cypher: ["M3 13.5v-5M8 13.5v-11M13 13.5v-8"],
  graphiql: ["M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5"],
  hidden: ["M1.5 8C4 3 12 3 14.5 8 12 13 4 13 1.5 8ZM3 13.5l10-11"],
  verified: ["M8 1.8 13 3.6v4c0 3-2 5.3-5 6.6-3-1.3-5-3.6-5-6.6v-4ZM6 8l1.5 1.5L10 6.5"],
  warning: ["M8 2.2 14.3 13.5H1.7ZM8 6.5v3M8 11.4v.1"],
  folded: ["M6 4l4 4-4 4"],
  unfolded: ["M4 6l4 4 4-4"],
};

export function icon(name, label) {
  const [outline, fill] = SHAPES[name];
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  return h(
    "svg.icon",
    { class: `is-${name}`, viewBox: "0 0 16 16", ...meaning },
    outline !== "" && h("path", { d: outline }),
    fill && h("path.filled", { d: fill }),
  );
}
