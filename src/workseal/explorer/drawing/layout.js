// Places nodes left to right. Each open parent is a box that is laid out by itself.

export const CARD = { width: 196, height: 66 };

const GAP = 14;
const RANK_GAP = 44;
const INSET = 12;
const HEAD = 38;

/**
 * Returns a box for each node, the bends of each edge between siblings, and the overall size, which
 * it tries to keep within `width`. `nodes` are { id, parentId, holds }, where `holds` counts the
 * unfinished items below, and `edges` are { from, to }.
 */
export function layout(dagre, nodes, edges, width) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const parentOf = (id) => (byId.has(byId.get(id).parentId) ? byId.get(id).parentId : null);
  const children = Map.groupBy(byId.keys(), parentOf);
  const lifted = edges.map((edge) => lift(edge, parentOf)).filter(Boolean);
  const links = Map.groupBy(lifted, (link) => parentOf(link.from));

  function level(parent, room) {
    const inner = new Map();
    const sizes = new Map();
    for (const id of children.get(parent) ?? []) {
      const below = children.has(id) && level(id, Math.max(CARD.width, room - 2 * INSET));
      if (below) inner.set(id, below);
      const size = below && { width: below.width + 2 * INSET, height: below.height + HEAD + INSET };
      sizes.set(id, size || CARD);
    }
    const groups = connected([...sizes.keys()], links.get(parent) ?? []);
    // The largest groups come first. Unconnected nodes come last, in the order given.
    const weight = ({ ids }) => ids.reduce((sum, id) => sum + 1 + (byId.get(id).holds ?? 0), 0);
    groups.sort((a, b) => weight(b) - weight(a));
    const whole = packed(
      groups.map((group) => layered(dagre, group, sizes)),
      room,
    );
    for (const [id, below] of inner) {
      const { x, y } = whole.boxes.get(id);
      paste(whole, below, x + INSET, y + HEAD);
    }
    return whole;
  }

  return level(null, width);
}

/** Lifts an edge to the ancestors of its ends that are siblings, unless one contains the other. */
function lift(edge, parentOf) {
  const lineage = (id) => (id === null ? [] : [...lineage(parentOf(id)), id]);
  const [from, to] = [lineage(edge.from), lineage(edge.to)];
  const depth = from.findIndex((id, n) => id !== to[n]);
  if (depth < 0 || depth >= to.length) return null;
  const isDirect = from[depth] === edge.from && to[depth] === edge.to;
  return { from: from[depth], to: to[depth], edge: isDirect ? edge : null };
}

function connected(ids, links) {
  const groups = new Map(ids.map((id) => [id, { ids: [id], links: [] }]));
  for (const link of links) {
    const [kept, merged] = [groups.get(link.from), groups.get(link.to)];
    kept.links.push(link);
    if (kept === merged) continue;
    kept.ids.push(...merged.ids);
    kept.links.push(...merged.links);
    for (const id of merged.ids) groups.set(id, kept);
  }
  return [...new Set(groups.values())];
}

function layered(dagre, { ids, links }, sizes) {
  if (ids.length === 1) {
    const size = sizes.get(ids[0]);
    return { ...size, boxes: new Map([[ids[0], { x: 0, y: 0, ...size }]]), bends: new Map() };
  }
  // dagre keeps nodes as keys of plain objects, where an id such as "constructor" would clash.
  const name = (id) => `n ${id}`;
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", align: "UL", nodesep: GAP, edgesep: 8, ranksep: RANK_GAP });
  for (const id of ids) graph.setNode(name(id), { ...sizes.get(id) });
  for (const { from, to } of links) graph.setEdge(name(from), name(to), {});
  dagre.layout(graph);

  const boxes = ids.map((id) => {
    const { x, y, width, height } = graph.node(name(id));
    return [id, { x: x - width / 2, y: y - height / 2, width, height }];
  });
  const bends = links
    .filter((link) => link.edge)
    .map(({ from, to, edge }) => [edge, graph.edge(name(from), name(to)).points.slice(1, -1)]);
  const { width, height } = graph.graph();
  return { width, height, boxes: new Map(boxes), bends: new Map(bends) };
}

/** Packs the groups into rows, as words fill a page. */
function packed(parts, room) {
  const whole = { width: 0, height: 0, boxes: new Map(), bends: new Map() };
  let [x, y] = [0, 0];
  let wasCard = false;
  for (const part of parts) {
    // Lone cards keep to rows of their own, where they line up and can't pass for part of a chain.
    const isCard = part.width === CARD.width && part.height === CARD.height;
    if (x > 0 && (x + part.width > room || isCard !== wasCard)) [x, y] = [0, whole.height + GAP];
    wasCard = isCard;
    paste(whole, part, x, y);
    whole.width = Math.max(whole.width, x + part.width);
    whole.height = Math.max(whole.height, y + part.height);
    x += part.width + (isCard ? GAP : RANK_GAP);
  }
  return whole;
}

function paste(whole, part, dx, dy) {
  const moved = (point) => ({ ...point, x: point.x + dx, y: point.y + dy });
  for (const [id, box] of part.boxes) whole.boxes.set(id, moved(box));
  for (const [edge, points] of part.bends) whole.bends.set(edge, points.map(moved));
}
