// The panel beside the graph: how long the unfinished work is, and where to begin.

import { h } from "../dom.js";
import { amended, current, to } from "../route.js";
import { icon } from "./icons.js";
import { itemTitle, leftOut, STATES, TITLE } from "./items.js";
import { section } from "./notices.js";
import { number, plural } from "./words.js";

const LISTED = 6;
const MOST_BARS = 40;

export const INSIGHT = `query ($trust: Trust) {
  insight(trust: $trust) {
    counts { role count }
    waves
    criticalPath(first: 200) { nodes { ${TITLE} } }
    bottlenecks(first: 5) { waiting item { ${TITLE} } }
  }
  ready(first: 0, trust: $trust) { totalCount }
  blocked(first: 0, trust: $trust) { totalCount }
}`;

export function insightPanel(answer) {
  if (!answer) return h("aside.panel", h("p.dim", "Working out the critical path…"));
  const { counts, waves, criticalPath, bottlenecks } = answer.insight;
  const countOf = (state) => counts.find((each) => each.role.toLowerCase() === state)?.count ?? 0;
  const roles = ["queue", "work", "review", "blocked"].map((state) =>
    h(
      "div.entry",
      icon(state),
      h("span.title", STATES[state]),
      h("span.dim", number(countOf(state))),
    ),
  );
  return h(
    "aside.panel",
    section(
      "Unfinished",
      0,
      roles,
      only("ready", "Ready", answer),
      only("blocked", "Blocked", answer),
    ),
    bottlenecks.length > 0 &&
      section(
        "Bottlenecks",
        0,
        h("p.dim", "Ready now, with how many items wait."),
        bottlenecks.map(({ item, waiting }) => entry(item, h("span.dim", number(waiting)))),
      ),
    waves.length > 1 && [
      section(
        "Critical path",
        waves.length,
        criticalPath.nodes.slice(0, LISTED).map((item) => entry(item, null, icon("critical"))),
        leftOut(waves.length - LISTED),
      ),
      section("Side by side", 0, bars(waves)),
    ],
  );
}

const entry = (item, after, before) =>
  h("a.entry", { href: to("graph", item.id) }, before, itemTitle(item), after);

/** A count that also narrows the picture to those items. */
function only(name, label, answer) {
  const isChosen = current().params.only === name;
  const href = amended({ only: isChosen ? null : name });
  const count = h("span.dim", number(answer[name].totalCount));
  return h(
    "a.entry",
    { href, "aria-current": isChosen && "true" },
    h("span.title.link", label),
    count,
  );
}

function bars(waves) {
  const widest = waves.reduce((a, b) => Math.max(a, b));
  const shown = waves.slice(0, MOST_BARS).map((width, n) => {
    const title = `Round ${n + 1}: ${plural(width, "item")}`;
    return h("span", { title, style: { height: `${(100 * width) / widest}%` } });
  });
  const cut = waves.length > MOST_BARS && ` The first ${MOST_BARS} are drawn.`;
  const summary = `${plural(waves.length, "round")}, with up to ${number(widest)} at once.`;
  return [h("div.waves", shown), h("p.dim", summary, cut)];
}
