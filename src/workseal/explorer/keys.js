// The keyboard. The palette lists every key.

import { everywhere } from "./commands.js";
import { toast } from "./parts/dialogs.js";
import { openPalette } from "./parts/palette.js";

const STOPS = "main :is(a.row, summary.row, a.card, a.face, .stop)";

/** `ofView` gives the commands of the view that is drawn. */
export function listenForKeys(ofView) {
  addEventListener("keydown", (event) => {
    const act =
      !event.defaultPrevented && !document.querySelector("dialog") && actionFor(event, ofView());
    if (!act) return;
    event.preventDefault();
    act();
  });
}

function actionFor({ key, ctrlKey, metaKey, altKey, target }, own) {
  if (ctrlKey || metaKey || altKey) return key === "k" && !altKey && (() => openPalette(own));
  if (target.closest("textarea, select, input:not([type=checkbox])")) {
    return key === "Escape" && (() => target.blur());
  }
  const search = document.querySelector("header input[type=search]");
  if (key === "/" && search) return () => search.focus();
  if (key === "/" || key === "?") return () => openPalette(own);
  if (key === "j" || key === "k") return () => step(target, key === "j" ? 1 : -1);
  const command = [...own, ...everywhere()].find((each) => each.key === key);
  return command && (command.why ? () => toast(command.why) : () => command.run());
}

/** Moves the focus to the next or the previous row or card. */
function step(from, by) {
  const stops = [...document.querySelectorAll(STOPS)].filter((stop) => stop.checkVisibility());
  const side = by > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = stops.filter((stop) => from.compareDocumentPosition(stop) & side);
  beyond.at(by > 0 ? 0 : -1)?.focus();
}
