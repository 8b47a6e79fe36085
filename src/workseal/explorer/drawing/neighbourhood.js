// Fetches the part of the work graph that is to be drawn.

import { ask } from "../api.js";
import { BRIEF } from "../parts/items.js";

export const MOST_ITEMS = 400;

const END = "{ id role }";
export const LINKED = `${BRIEF} progress { role count }
  blockers: dependencies(direction: IN, kinds: [BLOCKS], first: 100) { nodes { isMet from ${END} } }
  dependents: dependencies(direction: OUT, kinds: [BLOCKS], first: 100) { nodes { to ${END} } }`;

const BY_ID = `query ($ids: [ID!], $trust: Trust) {
  items(filter: {ids: $ids}, order: PRIORITY, first: ${MOST_ITEMS}, trust: $trust) { nodes { ${LINKED} } }
  blocked(filter: {ids: $ids}, first: ${MOST_ITEMS}, trust: $trust) { nodes { id } }
}`;

export const neighbours = (item) => [
  ...item.blockers.nodes.map((edge) => edge.from),
  ...item.dependents.nodes.map((edge) => edge.to),
];

/** The blockers of an item's ancestors, which it waits for too. */
export function inheritedBlockers(items, id) {
  const line = new Set();
  let above = items.get(items.get(id).parentId);
  for (; above && !line.has(above); above = items.get(above.parentId)) line.add(above);
  return [...line].flatMap((item) => item.blockers.nodes.map((edge) => edge.from));
}

/** Adds these items to the map, with their ancestors, as far as there is room. */
export async function gather(items, ids, trust) {
  const asked = new Set(items.keys());
  for (let wanted = [...ids]; wanted.length > 0; ) {
    const fresh = [...new Set(wanted)].filter((id) => id && !asked.has(id));
    const batch = fresh.slice(0, MOST_ITEMS - items.size);
    if (batch.length === 0) break;
    for (const id of batch) asked.add(id);
    const answer = await ask(BY_ID, { ids: batch, trust });
    const [{ nodes }, blocked] = [answer.items, new Set(answer.blocked.nodes.map(({ id }) => id))];
    for (const item of nodes) items.set(item.id, { ...item, isHeldBack: blocked.has(item.id) });
    wanted = nodes.map((item) => item.parentId);
  }
  return items;
}

/** The dependencies among these items. `shownAs` maps a folded item to the one drawn for it. */
export function dependencies(items, shownAs = (id) => id) {
  const edges = new Map();
  for (const item of items.values()) {
    for (const { from, isMet } of item.blockers.nodes.filter((edge) => items.has(edge.from.id))) {
      const edge = { from: shownAs(from.id), to: shownAs(item.id), isMet };
      edge.isDirect = edge.from === from.id && edge.to === item.id;
      const key = `${edge.from} ${edge.to}`;
      if (edge.from !== edge.to && edges.get(key)?.isMet !== false) edges.set(key, edge);
    }
  }
  return [...edges.values()];
}
