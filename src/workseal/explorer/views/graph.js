// What waits for what? All the unfinished work if it can be drawn, and else a neighbourhood.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { canvas } from "../drawing/canvas.js";
import { gather, inheritedBlockers, MOST_ITEMS, neighbours } from "../drawing/neighbourhood.js";
import { picture } from "../drawing/work.js";
import { toggle } from "../parts/controls.js";
import { INSIGHT, insightPanel } from "../parts/insight.js";
import { UNFINISHED } from "../parts/items.js";
import { firstSteps, notice } from "../parts/notices.js";
import { number, plural } from "../parts/words.js";
import { amended, listed, to } from "../route.js";

const DRAWN_WHOLE = 300;
const SEEDS = 12;
const FEW = 10; // Around one item, the picture widens until it has this many, or for HOPS steps.
const HOPS = 3;

const URGENT = `query ($roles: [Role!], $trust: Trust) {
  items(filter: {roles: $roles}, order: PRIORITY, first: ${DRAWN_WHOLE}, trust: $trust) {
    nodes { id } pageInfo { hasNextPage }
  }
  any: items(first: 1, trust: ANY) { nodes { id } }
}`;
const AROUND = `query ($id: ID!, $trust: Trust) {
  item(id: $id, trust: $trust) { children(first: 100) { nodes { id } } }
}`;
const COUNTS = `query ($roles: [Role!], $trust: Trust) {
  items(filter: {roles: $roles}, trust: $trust) { totalCount withheldCount }
}`;

let drawing;
let known = {}; // The last answers to the slow queries, shown until new ones come.

export async function* view({ id, params, trust, changes }) {
  const roles = params.finished ? null : UNFINISHED;
  const isWanted = (item) => !roles || roles.includes(item.role);
  const opening = (id ? around(id, trust) : urgent(roles, trust)).then(async (start) => {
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
    for (let hop = 1; id && hop < HOPS && items.size < FEW; hop++) await widen([...items.keys()]);
    for (const opened of listed(params.open)) await widen([opened]);
    // A finished parent would only fold the work that is left below it out of sight.
    const wanted = [...items].filter(([, item]) => isWanted(item) || item.id === id);
    return { ...start, items: new Map(wanted) };
  });
  const [{ items, isEmpty }, draw] = await Promise.all([opening, drawing ?? canvas()]);
  drawing = draw;

  const key = `${trust} ${roles}`;
  if (known.key !== key) known = { key };
  const frame = () => ({
    tools: [scope(id, items, known.counts, params), toggle("finished", "Show finished")],
    withheld: known.counts?.withheldCount,
    body: isEmpty
      ? firstSteps()
      : h(
          "div.split",
          items.size > 0
            ? picture(draw, items, {
                focus: id,
                params,
                isWanted,
                path: known.insight?.criticalPath.nodes,
              })
            : nothingOpen(id),
          insightPanel(known.insight),
        ),
  });
  yield frame();
  if (known.changes === changes) return; // Folding and expanding alter none of these.
  const [{ items: counts }, { insight }] = await Promise.all([
    ask(COUNTS, { roles, trust }),
    ask(INSIGHT, { trust }),
  ]);
  if (known.key === key) known = { key, changes, counts, insight };
  yield frame();
}

async function urgent(roles, trust) {
  const { items, any } = await ask(URGENT, { roles, trust });
  const ids = items.nodes.map((item) => item.id);
  if (!items.pageInfo.hasNextPage) return { ids, centres: [], isEmpty: any.nodes.length === 0 };
  return { ids: ids.slice(0, SEEDS), centres: ids.slice(0, SEEDS) };
}

async function around(id, trust) {
  const { item } = await ask(AROUND, { id, trust });
  return { ids: [id, ...(item?.children.nodes ?? []).map((child) => child.id)], centres: [id] };
}

/** Says what is drawn, and what is not. */
function scope(id, items, counts, params) {
  const noun = params.finished ? "item" : "unfinished item";
  const drawn = [...items.values()].filter((item) => params.finished || item.role !== "TERMINAL");
  const isAll = counts && drawn.length >= counts.totalCount;
  const part = `${number(drawn.length)} of ${counts ? plural(counts.totalCount, noun) : "…"}`;
  const why = id ? `, around ${id}` : ": the most urgent, and their neighbours";
  const full = items.size >= MOST_ITEMS && ". No more fit";
  return h(
    "span.scope.dim",
    isAll && !id ? plural(drawn.length, noun) : [part, (counts || id) && why, full],
    (id || params.open) && h("a.link", { href: to("graph") }, "Reset"),
  );
}

function nothingOpen(id) {
  if (id) return notice("No such item", h("p", "Ids match whole, within one workspace."));
  const link = h("a.link", { href: amended({ finished: "1" }) }, "Show the finished work");
  return notice("Nothing unfinished to draw", h("p", link));
}
