// What depends on an actor's writes, drawn on the graph, and the buttons that revoke it.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { canvas } from "../drawing/canvas.js";
import { dependencies, gather } from "../drawing/neighbourhood.js";
import { counted, to } from "../route.js";
import { asking, field, may } from "./controls.js";
import { itemCard, stateOf } from "./items.js";
import { notice, section } from "./notices.js";
import { number, plural, short } from "./words.js";

const LISTS = {
  affected: ["Affected", "bad", "Moved by them, or on their word."],
  downstream: ["Downstream", "warn", "Moved since, and dependent on those."],
  altered: ["Altered", "key", "Created or edited by them."],
};
const PAGES = Object.keys(LISTS).map(
  (name) => `${name}(first: 60) { nodes { id } totalCount withheldCount }`,
);
const IMPACT = `query ($id: ID!, $since: Seq!, $trust: Trust) {
  actor(id: $id) { id name revokedAt claims { itemId } }
  impact(actorId: $id, sinceSeq: $since, trust: $trust) {
    actors { name } commits files notes { totalCount withheldCount } ${PAGES.join(" ")}
  }
}`;
const REVOKE = `mutation ($id: ID!, $reason: String!, $since: Seq) {
  revokeActor(id: $id, reason: $reason, compromisedSince: $since) { id }
}`;

export async function revocation({ id, params, trust, viewer }) {
  const since = counted(params.since) ?? 1;
  const [{ actor, impact }, draw] = await Promise.all([
    ask(IMPACT, { id, since, trust }),
    canvas(),
  ]);
  const lists = Object.keys(LISTS);
  const kindOf = (itemId) =>
    lists.find((name) => impact[name].nodes.some((item) => item.id === itemId));
  const ids = lists.flatMap((name) => impact[name].nodes.map((item) => item.id));
  const items = await gather(new Map(), ids, trust);
  const reached = new Map([...items].filter(([itemId]) => kindOf(itemId)));
  const nodes = [...reached.values()].map((item) => {
    const [name, tone] = LISTS[kindOf(item.id)];
    const face = itemCard(
      { ...item, claim: null, isReady: false },
      h("span.chip", { class: tone }, name),
    );
    return {
      id: item.id,
      class: stateOf(item),
      content: h("a.face", { href: to("item", item.id) }, face),
    };
  });
  return {
    title: `Impact of ${actor.name}`,
    tools: h(
      "label.toggle",
      "If its key was stolen at event",
      field("since", "1", { type: "number", min: 1, class: "short", "aria-label": "Event" }),
    ),
    withheld: [...lists, "notes"].reduce((sum, name) => sum + impact[name].withheldCount, 0),
    body: h(
      "div.split",
      nodes.length > 0
        ? draw(nodes, dependencies(reached))
        : notice(
            "No work rests on its word",
            h("p", `It has moved or changed no item since event ${number(since)}.`),
          ),
      panel(actor, impact, since, viewer),
    ),
  };
}

function panel(actor, impact, since, viewer) {
  const lists = Object.entries(LISTS).map(([key, [name, tone, meaning]]) => {
    const { totalCount, nodes } = impact[key];
    const cut = totalCount > nodes.length && ` The first ${nodes.length} are drawn.`;
    return [
      h("div.entry", h("span.title", h("span.chip", { class: tone }, name)), number(totalCount)),
      h("p.dim", meaning, cut),
    ];
  });
  const notes = plural(impact.notes.totalCount, "note");
  const revoke = (from) => (reason) => ask(REVOKE, { id: actor.id, reason, since: from });
  const mayRevoke = may(viewer, "MAINTAIN") && actor.id !== viewer.id;
  return h(
    "aside.panel",
    section("Work to doubt", 0, lists),
    impact.commits.length > 0 &&
      section(
        "Landed commits to doubt",
        impact.commits.length,
        impact.commits.map((commit) => h("div.entry", h("code", { title: commit }, short(commit)))),
        h("p.dim", `They change ${plural(impact.files.length, "file")}.`),
      ),
    section(
      "Actors reached",
      impact.actors.length,
      impact.actors.map(({ name }) => h("div.entry.clip", name)),
    ),
    actor.revokedAt && h("p", h("span.chip.bad", "Revoked")),
    mayRevoke &&
      h(
        "div.choices",
        !actor.revokedAt &&
          asking("Revoke", {
            title: `Revoke ${actor.name}`,
            explanation: `It and its delegates lose access, and it gives up ${plural(actor.claims.length, "claim")}. What it wrote stands.`,
            prompt: "Reason",
            write: revoke(null),
          }),
        asking("Revoke and withdraw", {
          title: `Revoke ${actor.name}, and withdraw its word`,
          explanation: `All that it wrote from event ${number(since)} on stops counting, with ${notes}.`,
          prompt: "Reason",
          write: revoke(since),
          kind: "danger",
        }),
        h("p.dim", `Withdrawing also takes ${notes} out of verified reads.`),
      ),
  );
}
