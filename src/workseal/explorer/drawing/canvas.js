// Draws nodes and edges on a sheet that scrolls, drags and zooms. Nodes are ordinary elements, so
// the keyboard, find-in-page and screen readers all work on them.

import { library } from "../api.js";
import { h } from "../dom.js";
import { CARD, layout } from "./layout.js";

const MARGIN = 24;
const [PANEL, HAS_PANEL] = [280, "(width >= 1025px)"]; // As in shell.css.
const SMALLEST_READABLE = 0.75;
const [FARTHEST, NEAREST] = [0.15, 1.6];

/** Returns the function that draws. A node is { id, parentId, holds, class, content }. */
export async function canvas() {
  const dagre = await library("dagre.js", "dagre");
  let last = {};
  return (nodes, edges, caption) => {
    const panel = matchMedia(HAS_PANEL).matches ? PANEL : 0;
    const room = document.querySelector("main").clientWidth - panel;
    const ends = edges.map(({ from, to }) => ({ from, to }));
    const key = JSON.stringify([
      nodes.map((node) => [node.id, node.parentId, node.holds]),
      ends,
      room,
    ]);
    if (key !== last.key) last = { key, ends, ...layout(dagre, nodes, ends, room - 2 * MARGIN) };
    return drawn(nodes, edges, last, room, caption);
  };
}

function drawn(nodes, edges, { boxes, bends, ends, width, height }, room, caption) {
  const fitted = Math.min(1, Math.max(SMALLEST_READABLE, room / (width + 2 * MARGIN)));
  const size = { width: `${width}px`, height: `${height}px`, "--fitted": fitted };
  const lines = edges.map((edge, n) => line(edge, boxes, bends.get(ends[n])));
  // A box comes before its contents, so that the tab order follows the picture.
  const placed = nodes.map((node) => [node, boxes.get(node.id)]);
  placed.sort(([, a], [, b]) => a.x - b.x || a.y - b.y);
  return h(
    "div.canvas",
    h(
      "div.scroller",
      { onpointerdown: drag, onwheel: pinch, tabindex: 0 },
      h(
        "div.sheet",
        { style: size },
        h("svg.edges", { width, height, "aria-hidden": "true" }, arrow(), lines),
        placed.map(box),
      ),
    ),
    caption && h("p.caption.dim", caption),
    h(
      "div.zoom.switch",
      zoomButton("−", "Zoom out", (now) => now / 1.25),
      zoomButton("Fit", "Fit", (_, scroller) =>
        Math.min(
          1,
          scroller.clientWidth / (width + 2 * MARGIN),
          scroller.clientHeight / (height + 2 * MARGIN),
        ),
      ),
      zoomButton("+", "Zoom in", (now) => now * 1.25),
    ),
  );
}

function box([node, { x, y, width, height }]) {
  const style = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
  return h(
    height > CARD.height ? "div.group" : "div.node",
    { key: node.id, class: node.class, style, onpointerenter: light, onpointerleave: light },
    node.content,
  );
}

function light({ currentTarget: node, type }) {
  for (const edge of node.parentNode.querySelectorAll(".edge")) {
    const isOwn = [edge.dataset.from, edge.dataset.to].includes(node.dataset.key);
    edge.classList.toggle("lit", isOwn && type === "pointerenter");
  }
}

function arrow() {
  const shape = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8 };
  const marker = { id: "arrow", markerUnits: "userSpaceOnUse", orient: "auto", ...shape };
  return h("marker", marker, h("path", { d: "M0 0 8 4 0 8Z" }));
}

function line(edge, boxes, bends = []) {
  const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
  const start = { x: from.x + from.width, y: from.y + from.height / 2 };
  const end = { x: to.x, y: to.y + to.height / 2 };
  // Every second bend lies between two columns, and the curve is smoother without it.
  const through = bends.filter((_, n) => n % 2);
  const half = Math.sign(end.x - start.x) * (CARD.width / 2);
  const points = through.flatMap(({ x, y }) => [
    { x: x - half, y },
    { x: x + half, y },
  ]);
  let [d, last] = [`M${start.x} ${start.y}`, start];
  for (const point of [...points, end]) {
    const pull = Math.min(80, Math.max(20, Math.abs(point.x - last.x) / 2));
    d += `C${last.x + pull} ${last.y} ${point.x - pull} ${point.y} ${point.x} ${point.y}`;
    last = point;
  }
  const ends = { "data-from": edge.from, "data-to": edge.to };
  return [
    h("path.edge", { d, class: edge.class, "marker-end": "url(#arrow)", ...ends }),
    edge.onclick && h("path.hit", { d, onclick: edge.onclick, ...ends }),
    edge.label && h("text", { x: end.x - 4, y: end.y - 7 }, edge.label),
  ];
}

function zoomButton(text, label, next) {
  const onclick = ({ target }) => zoom(target.closest(".canvas").firstChild, next);
  return h("button", { type: "button", "aria-label": label, onclick }, text);
}

/** Zooms around the middle of the visible area. */
function zoom(scroller, next) {
  const now = Number(getComputedStyle(scroller.firstChild).zoom);
  const then = Math.min(NEAREST, Math.max(FARTHEST, next(now, scroller)));
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = scroller;
  const kept = (offset, size) => offset && ((offset + size / 2) * then) / now - size / 2;
  scroller.style.setProperty("--zoom", then);
  scroller.scrollTo(kept(scrollLeft, clientWidth), kept(scrollTop, clientHeight));
}

function pinch(event) {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoom(event.currentTarget, (now) => now * Math.exp(-event.deltaY / 400));
}

function drag({ currentTarget: scroller, target, pointerId, pointerType, button }) {
  if (pointerType !== "mouse" || button !== 0 || target.closest("a, button, .hit")) return;
  scroller.setPointerCapture(pointerId);
  scroller.onpointermove = (moved) => scroller.scrollBy(-moved.movementX, -moved.movementY);
  scroller.onlostpointercapture = () => {
    scroller.onpointermove = null;
  };
}
