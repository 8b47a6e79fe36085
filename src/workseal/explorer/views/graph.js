// What waits for what? All the unfinished work if it can be drawn, and else a neighbourhood.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { canvas } from "../drawing/canvas.js";
import { gather, inheritedBlockers, MOST_ITEMS, neighbours } from "../drawing/neighbourhood.js";
import { past } from "../drawing/past.js";
import { picture } from "../drawing/work.js";
import { choice, field, toggle } from "../parts/filters.js";
import { INSIGHT, insightPanel } from "../parts/insight.js";
import { ONLY, UNFINISHED } from "../parts/items.js";
import { firstSteps, notice } from "../parts/notices.js";
import { number, plural } from "../parts/words.js";
import { amended, listed, to } from "../route.js";

const DRAWN_WHOLE = 300;
const SEEDS = 12;
const FEW = 10; // Around one item, the picture widens until it has this many, or for HOPS steps.
const HOPS = 3;

const PAGE = "nodes { id } pageInfo { hasNextPage }";
const URGENT = `query ($trust: Trust) {
  list: items(filter: {roles: [${UNFINISHED}]}, order: PRIORITY, first: ${DRAWN_WHOLE}, trust: $trust) { ${PAGE} }
  any: items(first: 1, trust: ANY) { nodes { id } }
}`;
const FINISHED = `query ($first: Int, $trust: Trust) {
  list: items(filter: {roles: [TERMINAL]}, order: RECENTLY_UPDATED, first: $first, trust: $trust) { ${PAGE} }
}`;
const narrowed = (name) =>
  `query ($trust: Trust) { list: ${name}(first: ${DRAWN_WHOLE}, trust: $trust) { ${PAGE} } }`;
const AROUND = `query ($id: ID!, $trust: Trust) {
  item(id: $id, trust: $trust) { children(first: 100) { nodes { id } } }
}`;
const COUNTS = `query ($roles: [Role!], $trust: Trust) {
  items(filter: {roles: $roles}, trust: $trust) { totalCount withheldCount }
}`;

let drawing;
let known = {}; // The last answers to the slow queries, shown until new ones come.

export async function* view(route) {
  const { id, params, trust, changes } = route;
  if (params.at) {
    yield await earlier(route);
    return;
  }
  const roles = params.finished ? null : UNFINISHED;
  const isWanted = (item) => !roles || roles.includes(item.role);
  const [{ items, isEmpty, why }, draw] = await Promise.all([
    chosen(route, isWanted),
    drawing ?? canvas(),
  ]);
  drawing = draw;

  const key = `${trust} ${roles}`;
  if (known.key !== key) known = { key };
  const path = () => known.insight?.insight.criticalPath.nodes;
  const frame = () => ({
    tools: [
      scope(route, items, why),
      choice("only", "Ready or not", ONLY),
      toggle("finished", "Show finished"),
      when(),
    ],
    withheld: known.counts && { item: known.counts.withheldCount },
    body: isEmpty
      ? firstSteps()
      : h(
          "div.split",
          items.size > 0
            ? picture(draw, items, { focus: id, params, isWanted, path: path() })
            : nothingOpen(route),
          insightPanel(known.insight),
        ),
  });
  yield frame();
  if (known.changes === changes) return; // Folding and expanding alter none of these.
  const [{ items: counts }, insight] = await Promise.all([
    ask(COUNTS, { roles, trust }),
    ask(INSIGHT, { trust }),
  ]);
  if (known.key === key) known = { key, changes, counts, insight };
  yield frame();
}

const when = () =>
  h(
    "label.toggle",
    "As it was at",
    field("at", "As it was at", { type: "datetime-local", step: 1 }),
  );

/** The items to draw, and in `why` how they were chosen if they are not all. */
async function chosen({ id, params, trust }, isWanted) {
  const only = ONLY.find(([name]) => name === params.only)?.[0];
  const start = await (only ? those(only, trust) : id ? around(id, trust) : urgent(trust));
  const items = await gather(new Map(), start.ids, trust);
  const widen = (ids) => {
    const near = ids
      .filter((each) => items.has(each))
      .flatMap((each) => [...neighbours(items.get(each)), ...inheritedBlockers(items, each)]);
    return gather(
      items,
      near.filter(isWanted).map((item) => item.id),
      trust,
    );
  };
  await widen(start.centres);
  for (let hop = 1; id && !only && hop < HOPS && items.size < FEW; hop++)
    await widen([...items.keys()]);
  for (const opened of listed(params.open)) await widen([opened]);
  if (params.finished && !id && !only) {
    // Only into the room that the unfinished work leaves.
    const first = start.centres.length > 0 ? SEEDS : Math.max(0, DRAWN_WHOLE - items.size);
    await gather(items, idsIn((await ask(FINISHED, { first, trust })).list), trust);
    start.why = `${start.why ?? ": all that is unfinished"}, with the last to finish`;
  }
  // Leave out finished parents, which would hide the unfinished work below them when folded.
  const wanted = [...items].filter(([, item]) => isWanted(item) || item.id === id);
  return { ...start, items: new Map(wanted) };
}

const idsIn = (list) => list.nodes.map((item) => item.id);

async function urgent(trust) {
  const { list, any } = await ask(URGENT, { trust });
  if (!list.pageInfo.hasNextPage)
    return { ids: idsIn(list), centres: [], isEmpty: any.nodes.length === 0 };
  const ids = idsIn(list).slice(0, SEEDS);
  return { ids, centres: ids, why: ": the most urgent, and their neighbours" };
}

async function those(name, trust) {
  const { list } = await ask(narrowed(name), { trust });
  const some = list.pageInfo.hasNextPage ? `the first ${DRAWN_WHOLE}` : "those";
  return { ids: idsIn(list), centres: [], why: `: ${some} that are ${name}, and their parents` };
}

async function around(id, trust) {
  const { item } = await ask(AROUND, { id, trust });
  return { ids: [id, ...(item ? idsIn(item.children) : [])], centres: [id], why: `, around ${id}` };
}

/** Says what is drawn, and what is not. */
function scope({ id, params }, items, why) {
  const { counts } = known;
  const noun = params.finished ? "item" : "unfinished item";
  const drawn = [...items.values()].filter((item) => params.finished || item.role !== "TERMINAL");
  const isAll = counts && drawn.length >= counts.totalCount;
  const part = `${number(drawn.length)} of ${counts ? plural(counts.totalCount, noun) : "…"}`;
  const full = items.size >= MOST_ITEMS && ". No more fit";
  return h(
    "span.scope.dim",
    isAll && !id ? plural(drawn.length, noun) : [part, why, full],
    (id || params.open) && h("a.link", { href: to("graph") }, "Reset"),
  );
}

function nothingOpen({ id, params }) {
  if (params.only) return notice(`Nothing is ${params.only}`);
  if (id) return notice("No such item", h("p", "Ids match whole, within one workspace."));
  const link = h("a.link", { href: amended({ finished: "1" }) }, "Show the finished work");
  return notice("Nothing unfinished to draw", h("p", link));
}

async function earlier({ id, params, trust }) {
  const at = new Date(params.at);
  const now = h("a.link", { href: amended({ at: null }) }, "Back to now");
  const frame = (words, body) => ({
    tools: [h("span.scope.dim", words, now), false, false, when()],
    withheld: "Withheld items aren't counted here",
    body,
  });
  if (Number.isNaN(at.getTime())) return frame("", notice("That is not a time"));
  const [{ items, isCut }, draw] = await Promise.all([
    past(at.toISOString(), id, trust),
    drawing ?? canvas(),
  ]);
  drawing = draw;
  const words = `${plural(items.size, "item")} as at ${at.toLocaleString()}${isCut ? ". More were open" : ""}`;
  if (items.size === 0) return frame(words, notice("Nothing was unfinished then"));
  return frame(
    words,
    picture(draw, items, { focus: id, params, isWanted: () => true, isPast: true }),
  );
}
