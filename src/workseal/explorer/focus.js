// The reader's place in a view: moving it from row to row, and keeping it when its row goes.

const STOPS = "a.row, summary.row, a.card, a.face, .stop";
const CARDS = "a.card, a.face";

const main = document.querySelector("main");
let last = null; // What last had the focus in the view, even if a dialog has it now.

addEventListener("focusin", ({ target }) => {
  if (!target.closest("dialog")) last = main.contains(target) ? target : null;
});

const stopsIn = (part) =>
  [...part.querySelectorAll(STOPS)].filter((stop) => stop.checkVisibility());
const isAfter = (from, stop) =>
  Boolean(from.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING);
const isLost = () => document.activeElement === document.body;

/** Moves the focus to the next or the previous row or card. */
export function step(by) {
  const from = isLost() && last?.isConnected ? last : document.activeElement;
  const stops = stopsIn(main);
  if (by > 0) stops.find((stop) => isAfter(from, stop))?.focus();
  else stops.findLast((stop) => isAfter(stop, from))?.focus();
}

/** Calls `paint`. If that removes what had the focus, the nearest thing that is left takes it. */
export function keepingFocus(paint) {
  const [held, hasDialog] = [last, Boolean(document.querySelector("dialog"))];
  if (!(held?.isConnected && (hasDialog || held === document.activeElement))) return paint();
  const around = [];
  for (let part = held.parentNode; part !== main; part = part.parentNode) around.push(part);
  const later = [...main.querySelectorAll(STOPS)].filter((stop) => isAfter(held, stop));
  const card = held.closest(".slot, .node, .group")?.querySelector(CARDS)?.href;
  const preventScroll = !held.matches(":focus-visible");
  paint();
  if (held.isConnected) return;

  const part = around.find((each) => each.isConnected); // None, if this is another view.
  const stops = part ? stopsIn(part) : [];
  const moved = card && [...main.querySelectorAll(CARDS)].find(({ href }) => href === card);
  last = part && (moved || (stops.find((stop) => later.includes(stop)) ?? stops.at(-1) ?? part));
  if (last && last.tabIndex < 0) last.tabIndex = -1;
  if (!hasDialog) last?.focus({ preventScroll });
}

/** For a dialog that has closed, since the control that opened it may have gone meanwhile. */
export const restoreFocus = () => isLost() && last?.focus({ preventScroll: true });
