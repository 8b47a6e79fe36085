// Who holds what, and who reports to whom?

import { ask, PAGE, rows as read } from "../api.js";
import { h } from "../dom.js";
import { lacks } from "../parts/access.js";
import { showMore, shownOf } from "../parts/filters.js";
import { BRIEF, itemRow } from "../parts/items.js";
import { commands } from "../parts/notices.js";
import { revocation } from "../parts/revocation.js";
import { sentence, time } from "../parts/words.js";
import { to } from "../route.js";
import { session } from "../session.js";

const STEP = 500;
const ACTORS = `query ($first: Int, $after: String) {
  list: actors(first: $first, after: $after) {
    nodes { id name kind access expiresAt revokedAt actsFor { id } claims { itemId expiresAt } }
    ${PAGE}
  }
}`;
const AGENTS = `query ($first: Int, $after: String) {
  list: agents(first: $first, after: $after) { nodes { id agentRole sessionStatus reportsTo { id } } ${PAGE} }
}`;
// `actors` takes no trust level, so the items that they hold are read separately.
const HELD = `query ($ids: [ID!], $trust: Trust) {
  items(filter: {ids: $ids}, first: ${STEP}, trust: $trust) { nodes { ${BRIEF} } }
}`;

export async function* view(route) {
  if (route.id) {
    yield await revocation(route);
    return;
  }
  const [actors, agents] = await Promise.all(
    [ACTORS, AGENTS].map((query) => read(query, {}, shownOf("rows", STEP))),
  );
  const claims = actors.nodes.flatMap((actor) => actor.claims);
  await addItems(claims, route.trust);
  const places = new Map(agents.nodes.map((agent) => [agent.id, agent]));
  const ids = new Set(actors.nodes.map((actor) => actor.id));
  const under = Map.groupBy(actors.nodes, ({ id, actsFor }) => {
    const above = (actsFor ?? places.get(id)?.reportsTo)?.id;
    return ids.has(above) ? above : null;
  });
  // Each is taken off the list once drawn, so that a cycle neither loops nor hides its members.
  const rows = (list, depth) =>
    (list ?? []).flatMap((actor) =>
      ids.delete(actor.id)
        ? [row(actor, places.get(actor.id), depth), ...rows(under.get(actor.id), depth + 1)]
        : [],
    );
  const heads = ["Actor", "Role", "Access", "Session", "Holds", "Action"].map((name) =>
    h("th", name),
  );
  const body = h("tbody", rows(under.get(null), 0), rows(actors.nodes, 0));
  yield {
    withheld: { item: claims.filter((claim) => !claim.item).length },
    body: h(
      "div.scrolling",
      h("table.fleet", h("thead", h("tr", heads)), body),
      showMore("rows", STEP, actors),
      actors.nodes.length < 2 &&
        h(
          "div.notice",
          h("p", "Give an agent a key of its own:"),
          commands("workseal actor add builder"),
        ),
    ),
  };
}

/** Gives each claim its `item`, unless that is withheld. */
async function addItems(claims, trust) {
  for (let from = 0; from < claims.length; from += STEP) {
    const some = claims.slice(from, from + STEP);
    const { items } = await ask(HELD, { ids: some.map(({ itemId }) => itemId), trust });
    for (const claim of some) claim.item = items.nodes.find(({ id }) => id === claim.itemId);
  }
}

function row(actor, place, depth) {
  const hasEnded = actor.revokedAt || (actor.expiresAt && new Date(actor.expiresAt) < Date.now());
  const role = actor.actsFor ? "Delegate" : sentence(place?.agentRole ?? actor.kind);
  const ending = h("span.chip.bad", actor.revokedAt ? "Revoked" : "Expired");
  const holds = actor.claims.map(({ item, itemId, expiresAt }) =>
    item
      ? itemRow(item, expiresAt && h("span.dim.fixed", "ends ", time(expiresAt)))
      : h("span.row.id", itemId),
  );
  const mayRevoke = !lacks("MAINTAIN") && actor.id !== session.viewer.id && !actor.revokedAt;
  const label = mayRevoke ? "Revoke…" : "Impact";
  return h(
    "tr",
    { key: actor.id, class: hasEnded && "dim" },
    h(
      "th",
      { scope: "row", title: actor.id, style: { "--depth": Math.min(depth, 8) } },
      depth > 0 && h("span.dim", { title: "Answers to the actor above" }, "└ "),
      h("bdi", actor.name),
    ),
    h("td", role),
    h("td", hasEnded ? ending : sentence(actor.access)),
    h(
      "td",
      place &&
        h(
          "span.chip",
          { class: place.sessionStatus === "RUNNING" && "good" },
          sentence(place.sessionStatus),
        ),
    ),
    h("td.holds", holds),
    h(
      "td",
      h(
        "a.button.quiet.stop",
        { href: to("agents", actor.id), "aria-label": `${label} ${actor.name}` },
        label,
      ),
    ),
  );
}
