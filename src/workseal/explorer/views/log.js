// What happened? Newest first.

import { ask, PAGE, rows } from "../api.js";
import { h } from "../dom.js";
import { EVENT, eventRow } from "../parts/events.js";
import { choice, field, showMore, shownOf } from "../parts/filters.js";
import { reasons } from "../parts/notices.js";
import { plural } from "../parts/words.js";

const STEP = 100;

const events = (selection) => `query (
  $item: ID, $actor: ID, $kinds: [String!], $first: Int, $after: String, $trust: Trust
) {
  list: events(
    itemId: $item, actorId: $actor, kinds: $kinds, order: NEWEST, first: $first, after: $after, trust: $trust
  ) { ${selection} }
}`;
const CHOICES = `{
  actors(first: 500) { nodes { name } }
  kinds: __type(name: "EventKind") { enumValues { name } }
}`;

export async function* view({ params, trust }) {
  const filter = {
    item: params.item?.trim() || null,
    actor: params.actor,
    kinds: params.kind && [params.kind],
  };
  const count = shownOf("rows", STEP);
  const reading = rows(events(`nodes { ${EVENT} } ${PAGE}`), { ...filter, trust }, count);
  const [list, { actors, kinds }] = await Promise.all([reading.catch(unknownName), ask(CHOICES)]);
  const same = (name) => [name, name];
  const frame = (counts) => ({
    tools: [
      field("item", "An item's id", { type: "search" }),
      choice(
        "actor",
        "Any actor",
        actors.nodes.map(({ name }) => same(name)),
      ),
      choice(
        "kind",
        "Any kind",
        kinds.enumValues.map(({ name }) => same(name.toLowerCase().replace("_", "."))),
      ),
      counts?.totalCount !== undefined && h("span.dim", plural(counts.totalCount, "event")),
    ],
    withheld: counts && { event: counts.withheldCount },
    body: h(
      "div.scrolling.log",
      list.refusal
        ? h("div.hint", { role: "alert" }, reasons(list.refusal))
        : [list.nodes.map((event) => eventRow(event)), showMore("rows", STEP, list)],
      list.nodes?.length === 0 && h("p.row.dim", "No event matches."),
    ),
  });
  yield frame();
  if (list.refusal) return;
  if (filter.item || filter.actor)
    yield frame((await ask(events("totalCount withheldCount"), { ...filter, trust })).list);
  else yield frame({ withheldCount: await withheldAmong(list, filter, count) });
}

/** The filters stay, so that a mistyped id can be mended. */
function unknownName(refusal) {
  if (!["NOT_FOUND", "INVALID", "WITHHELD"].includes(refusal.code)) throw refusal;
  return { refusal };
}

/** Counting through the whole log is slow, so this counts those in the stretch that is shown. */
async function withheldAmong({ nodes, pageInfo }, filter, count) {
  const all = await rows(events(`nodes { seq } ${PAGE}`), { ...filter, trust: "ANY" }, 5 * count);
  const [shown, oldest] = [
    new Set(nodes.map(({ seq }) => seq)),
    pageInfo.hasNextPage ? nodes.at(-1).seq : 0,
  ];
  return all.nodes.filter(({ seq }) => seq > oldest && !shown.has(seq)).length;
}
