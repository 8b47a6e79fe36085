// What surrounds every view: the navigation, the trust switch, and whether the page is up to date.

import { newItemCommand, VIEWS } from "./commands.js";
import { h } from "./dom.js";
import { commandButton } from "./parts/buttons.js";
import { icon } from "./parts/icons.js";
import { openCommand } from "./parts/notices.js";
import { openPalette } from "./parts/palette.js";
import { plural, time } from "./parts/words.js";
import { openWorkspaces } from "./parts/workspaces.js";
import { amended, TRUST_LEVELS, to } from "./route.js";
import { session, signOut, workspace } from "./session.js";

const LINES = {
  starting: "Connecting",
  live: "Live",
  behind: "Catching up…",
  lost: "Connection lost. Retrying…",
  ended: "Signed out",
};

export function navigation(route, line, commands) {
  const { viewer } = session;
  const links = Object.entries(VIEWS).map(([view, { name, key }]) =>
    h(
      "a",
      { href: to(view), "aria-current": view === route.view && "page" },
      icon(view === "review" ? "inbox" : view),
      h("span", name),
      h("kbd", { "aria-hidden": "true" }, key),
    ),
  );
  return [
    h(
      "button.brand.quiet",
      { type: "button", title: "Switch workspace", onclick: openWorkspaces },
      h("img", { src: "explorer/icon.svg", alt: "" }),
      h("b.clip", workspace),
      icon("unfolded"),
    ),
    h(
      "div.quick",
      commandButton(newItemCommand()),
      h(
        "button",
        { type: "button", title: "Ctrl-K", onclick: () => openPalette(commands()) },
        icon("search", "Search and commands"),
      ),
    ),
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

export function header(route, title, { tools, withheld }, freshness) {
  const levels = Object.entries(TRUST_LEVELS).map(([trust, [name, meaning]]) =>
    h(
      "a",
      { href: amended({ trust }), title: meaning, "aria-current": String(trust === route.trust) },
      name,
    ),
  );
  return [
    h("h1.clip", title),
    h("div.tools", { key: route.view }, tools),
    h(
      "div.trust",
      tally(withheld),
      h("div.switch", { role: "group", "aria-label": "Trust" }, levels),
    ),
    freshness && lag(freshness),
  ];
}

/** `withheld` has a count for each noun, or is a text to show if trust doesn't apply. */
function tally(withheld) {
  if (typeof withheld !== "object") return h("span.withheld.none", withheld);
  const counts = Object.entries(withheld);
  const some = counts.filter(([, count]) => count > 0);
  if (some.length === 0) return h("span.withheld.none", `${plural(0, counts[0][0])} withheld`);
  const text = `${some.map(([noun, count]) => plural(count, noun)).join(", ")} withheld`;
  const title = "Hidden from this view by the trust level";
  return h("a.withheld.some", { href: amended({ trust: "ANY" }), title }, icon("hidden"), text);
}

function lag({ line, behindSince }) {
  if (!(behindSince && ["lost", "ended"].includes(line))) return null;
  const remedy =
    line === "ended"
      ? ["You are signed out. Run ", h("code", openCommand()), ", and this page goes on."]
      : "It catches up once the server is back.";
  return h("p.lag", "This page is behind: it stopped following ", time(behindSince), ". ", remedy);
}
