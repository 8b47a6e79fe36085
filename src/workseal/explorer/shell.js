// What surrounds every view: the navigation, the trust switch and the keys.

import { h } from "./dom.js";
import { icon } from "./parts/icons.js";
import { number } from "./parts/words.js";
import { amended, to } from "./route.js";
import { signOut, workspace } from "./session.js";

export const VIEWS = {
  graph: "Graph",
  board: "Board",
  item: "Item",
  review: "Review",
  agents: "Agents",
  log: "Log",
  cypher: "Cypher",
  graphiql: "GraphiQL",
};

export const TRUST_LEVELS = {
  __proto__: null,
  APPROVED: ["Approved", "Verified, and of the notes only those that were approved"],
  VERIFIED: ["Verified", "Only what an enrolled actor provably wrote"],
  ANY: ["Any", "Also what is unproven, withdrawn or rejected"],
};

const LINES = {
  starting: "Connecting",
  live: "Live",
  lost: "Connection lost. Retrying…",
  ended: "Signed out",
};

export function navigation(route, viewer, line) {
  const links = Object.entries(VIEWS).map(([view, name], index) =>
    h(
      "a",
      { href: to(view), "aria-current": view === route.view && "page" },
      icon(view === "review" ? "inbox" : view),
      h("span", name),
      h("kbd", { "aria-hidden": "true" }, index + 1),
    ),
  );
  return [
    h("div.brand", h("img", { src: "explorer/icon.svg", alt: "" }), h("b.clip", workspace)),
    h("div.links", links),
    h("div.line", { class: line, role: "status" }, LINES[line]),
    viewer &&
      h(
        "div.viewer",
        h("span.clip", { title: viewer.id }, viewer.name),
        h("button.quiet", { type: "button", onclick: signOut }, "Sign out"),
      ),
  ];
}

export function header(route, title, { tools, withheld }) {
  const levels = Object.entries(TRUST_LEVELS).map(([trust, [name, meaning]]) =>
    h(
      "a",
      { href: amended({ trust }), title: meaning, "aria-current": String(trust === route.trust) },
      name,
    ),
  );
  return [
    h("h1.clip", title),
    h("div.tools", { "data-key": route.view }, tools),
    h(
      "div.trust",
      tally(withheld),
      h("div.switch", { role: "group", "aria-label": "Trust" }, levels),
    ),
  ];
}

/** `withheld` is a count, or words if trust doesn't apply, or nothing while it is counted. */
function tally(withheld) {
  if (typeof withheld !== "number") return h("span.withheld", withheld ?? "… withheld");
  const text = `${number(withheld)} withheld`;
  if (!withheld) return h("span.withheld", text);
  const title = "Hidden from this view by the trust level";
  return h("a.withheld.some", { href: amended({ trust: "ANY" }), title }, icon("hidden"), text);
}

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, textarea, select, dialog")) return;
  const view = Object.keys(VIEWS)[Number(event.key) - 1];
  const search = event.key === "/" && document.querySelector("input[type=search]");
  if (view) location.assign(to(view));
  else if (search) search.focus();
  else if (event.key === "/") location.assign(to("item"));
  if (view || event.key === "/") event.preventDefault();
}
