// The picture of the work: cards, parents that fold, and the critical path.

import { h } from "../dom.js";
import { icon } from "../parts/icons.js";
import { itemCard, itemLine, stateOf } from "../parts/items.js";
import { openUnlink } from "../parts/links.js";
import { plural } from "../parts/words.js";
import { amended, listed, to } from "../route.js";
import { handle } from "./linking.js";
import { dependencies, neighbours } from "./neighbourhood.js";

const UNFOLDED_UP_TO = 40;
const CROWDED = 20;

export function picture(draw, items, { focus, params, isWanted, path = [], isPast = false }) {
  const above = (id) => {
    const parent = items.get(id)?.parentId;
    return items.has(parent) ? [...above(parent), parent] : [];
  };
  const pairs = [...items.values()].flatMap((item) => above(item.id).map((id) => [id, item]));
  const holders = new Map(
    [...Map.groupBy(pairs, ([id]) => id)].map(([id, own]) => [id, own.map(([, item]) => item)]),
  );
  // A finished parent must not fold what is unfinished out of sight.
  const hidesWork = (id) =>
    items.get(id).role === "TERMINAL" && holders.get(id).some(({ role }) => role !== "TERMINAL");
  const flipped = listed(params.flip);
  const startsOpen = (id) =>
    Boolean(params.only) ||
    items.size <= UNFOLDED_UP_TO ||
    id === focus ||
    above(focus).includes(id) ||
    isOnlyTop(id) ||
    hidesWork(id);
  const tops = [...items.values()].filter((item) => !items.has(item.parentId));
  const isOnlyTop = (id) => tops.length === 1 && tops[0].id === id;
  const isFolded = (id) => holders.has(id) && startsOpen(id) === flipped.includes(id);
  const shownAs = (id) => above(id).find(isFolded) ?? id;

  const critical = [...new Set(path.map((item) => shownAs(item.id)))];
  const isCritical = (id) => path.length > 1 && critical.includes(id);

  function node(item) {
    const { id } = item;
    const mark = isCritical(id) && icon("critical", "On the critical path");
    const hidden = neighbours(item).filter((each) => isWanted(each) && !items.has(each.id));
    const isOpen = holders.has(id) && !isFolded(id);
    const inside = isFolded(id) && folded(item, holders.get(id));
    const face = isOpen
      ? [itemLine(item), mark]
      : [itemCard(inside ? { ...item, isHeldBack: false } : item, mark), inside];
    return {
      id,
      parentId: item.parentId,
      holds: holders.get(id)?.filter(({ role }) => role !== "TERMINAL").length,
      class: [
        stateOf(item),
        mark && "critical",
        id === focus && "revealed",
        isFolded(id) && "stack",
      ],
      content: [
        h("a.face", { href: to("item", id) }, face),
        !isPast && handle(id),
        holders.has(id) && folder(item, isOpen, flipped),
        hidden.length > 0 && expander(id, hidden.length, params),
      ],
    };
  }

  const every = dependencies(items, shownAs);
  const edges = (every.length > CROWDED ? withoutImplied(every) : every).map((edge) => {
    const isOnPath = isCritical(edge.from) && critical[critical.indexOf(edge.from) + 1] === edge.to;
    const onclick = edge.isDirect && !isPast && (() => openUnlink(edge.from, edge.to));
    return { ...edge, onclick, class: [edge.isMet && "met", isOnPath && "critical"] };
  });
  const shown = [...items.values()].filter((item) => shownAs(item.id) === item.id);
  const implied = every.length - edges.length;
  const caption = implied > 0 && `Left out: ${plural(implied, "arrow")} that others imply`;
  return draw(shown.map(node), edges, caption);
}

/** Drops each edge that a longer path implies. An unmet edge needs a path of unmet edges. */
function withoutImplied(edges) {
  const leaving = Map.groupBy(edges, (edge) => edge.from);
  const kept = new Set(edges);
  for (const edge of edges) {
    kept.delete(edge);
    const reached = new Set([edge.from]);
    for (const id of reached) {
      for (const step of leaving.get(id) ?? []) {
        if (kept.has(step) && (edge.isMet || !step.isMet)) reached.add(step.to);
      }
    }
    if (!reached.has(edge.to)) kept.add(edge);
  }
  return [...kept];
}

const countBelow = ({ progress }, roles = () => true) =>
  progress.filter(({ role }) => roles(role)).reduce((sum, each) => sum + each.count, 0);

/** The marks of what a folded parent holds. With only some of that drawn, they are lower bounds. */
function folded(parent, below) {
  const isOpen = (role) => role !== "TERMINAL";
  const isPart = below.filter(({ role }) => isOpen(role)).length < countBelow(parent, isOpen);
  const mark = (tone, word, test) => {
    const count = below.filter(test).length;
    return count > 0 && h("span.chip", { class: tone }, `${count}${isPart ? "+" : ""} ${word}`);
  };
  return h(
    "div.top.inside",
    mark("good", "ready", (item) => item.isReady),
    mark(null, "blocked", (item) => item.isHeldBack),
  );
}

function folder({ id, progress }, isOpen, flipped) {
  const total = countBelow({ progress });
  const done = progress.find((each) => each.role === "TERMINAL")?.count ?? 0;
  const flip = flipped.includes(id) ? flipped.filter((each) => each !== id) : [...flipped, id];
  const label = `${isOpen ? "Fold" : "Unfold"} ${id}`;
  return h(
    "a.fold",
    {
      href: amended({ flip: flip.join() }),
      "aria-label": `${label}: ${done}/${total} finished`,
      title: `${label}: ${done} of ${total} finished`,
    },
    `${done}/${total}`,
    icon(isOpen ? "unfolded" : "folded"),
  );
}

function expander(id, count, params) {
  const label = `Show the neighbours of ${id}`;
  const href = amended({ open: [...listed(params.open), id].join() });
  return h("a.expand", { href, "aria-label": `+${count}: ${label}`, title: label }, `+${count}`);
}
