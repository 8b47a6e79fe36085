// Fetches the work graph as it was at an earlier time, in the shape that `work.js` draws.

import { ask } from "../api.js";

const MOST_THEN = 300;
const MOST_NODES = 500;
const PROGRESS = ["QUEUE", "WORK", "REVIEW", "TERMINAL"]; // A paused item has reached none.

const OPEN_THEN = `query ($at: DateTime!, $trust: Trust) {
  items(
    filter: {createdBefore: $at, not: {finishedBefore: $at}}, order: PRIORITY, first: ${MOST_THEN}, trust: $trust
  ) { nodes { id } pageInfo { hasNextPage } }
}`;
const GRAPH = `query ($ids: [ID!]!, $at: DateTime!, $depth: Int, $trust: Trust) {
  subgraph(from: $ids, along: [BLOCKERS, DEPENDENTS, ANCESTORS, DESCENDANTS], depth: $depth, asOf: $at, trust: $trust) {
    nodes { item { id title role outcome priority parentId } } edges { fromId toId kind unblockAt }
  }
}`;
const AUTHORS = `query ($ids: [ID!]) {
  items(filter: {ids: $ids}, first: 500, trust: ANY) { nodes { id attribution { verdict withdrawn endorsedBy { name } } } }
}`;

/** Around one item, or else around all that was unfinished. `isCut` says that there was more. */
export async function past(at, focus, trust) {
  const open = focus ? null : (await ask(OPEN_THEN, { at, trust })).items;
  const starts = focus ? [focus] : open.nodes.map((item) => item.id);
  if (starts.length === 0) return { items: new Map() };
  const isCut = Boolean(open?.pageInfo.hasNextPage);
  const depth = focus ? 2 : isCut ? 0 : 1;
  const { nodes, edges } = (await ask(GRAPH, { ids: starts, at, depth, trust })).subgraph;
  const shown = nodes.slice(0, MOST_NODES).map(({ item }) => item);
  const now = (await ask(AUTHORS, { ids: shown.map((item) => item.id) })).items.nodes;
  const authors = new Map(now.map((item) => [item.id, item.attribution]));
  // Under Any, nothing says who wrote an item that has since been deleted.
  const unknown = { verdict: trust === "ANY" ? "DELETED" : "VERIFIED" };
  const items = new Map(
    shown.map((item) => [
      item.id,
      {
        ...item,
        attribution: authors.get(item.id) ?? unknown,
        progress: [],
        blockers: { nodes: [] },
        dependents: { nodes: [] },
      },
    ]),
  );
  for (const { fromId, toId, kind, unblockAt } of edges) {
    const [from, to] = [items.get(fromId), items.get(toId)];
    if (!from || kind !== "BLOCKS") continue;
    const isMet = PROGRESS.indexOf(from.role) >= PROGRESS.indexOf(unblockAt ?? "TERMINAL");
    to?.blockers.nodes.push({ from, isMet });
  }
  for (const { role, parentId } of shown) {
    for (let above = items.get(parentId); above; above = items.get(above.parentId))
      count(above, role);
  }
  return { items, isCut: isCut || nodes.length > shown.length };
}

function count({ progress }, role) {
  const entry =
    progress.find((each) => each.role === role) ?? progress[progress.push({ role, count: 0 }) - 1];
  entry.count += 1;
}
