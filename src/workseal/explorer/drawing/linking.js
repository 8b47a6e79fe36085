// Adding a dependency by dragging from one card's handle to another card.

import { h, render } from "../dom.js";
import { lacks } from "../parts/access.js";
import { toast } from "../parts/dialogs.js";
import { openLink } from "../parts/links.js";

const LEAST_DRAG = 6;

/** A click, or Enter, asks for the other item instead. */
export function handle(from) {
  const label = `Make an item wait for ${from}`;
  const link = (to) => (lacks("WORK") ? toast(lacks("WORK")) : openLink({ from, to }));
  return h("button.handle", {
    type: "button",
    title: `${label}: drag to it`,
    "aria-label": label,
    onpointerdown: (event) => event.button === 0 && drag(event, from, link),
    onclick: ({ detail: clicks }) => clicks === 0 && link(),
  });
}

function drag({ currentTarget: button, pointerId, clientX: x, clientY: y }, from, link) {
  const layer = document.body.appendChild(document.createElement("div"));
  const under = ({ clientX, clientY }) =>
    document.elementFromPoint(clientX, clientY)?.closest(".node, .group")?.dataset.key;
  button.setPointerCapture(pointerId);
  button.onpointermove = ({ clientX, clientY }) =>
    render(h("svg.dragged", h("path", { d: `M${x} ${y}L${clientX} ${clientY}` })), layer);
  button.onpointerup = (event) => {
    const to = under(event);
    if (Math.hypot(event.clientX - x, event.clientY - y) < LEAST_DRAG) link();
    else if (to && to !== from) link(to);
  };
  button.onlostpointercapture = () => {
    button.onpointermove = button.onpointerup = null;
    layer.remove();
  };
}
