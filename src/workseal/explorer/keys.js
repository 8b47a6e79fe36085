// The keyboard. The palette lists every key.

import { everywhere } from "./commands.js";
import { step } from "./focus.js";
import { toast } from "./parts/dialogs.js";
import { openPalette } from "./parts/palette.js";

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
  if (key === "j" || key === "k") return () => step(key === "j" ? 1 : -1);
  const command = [...own, ...everywhere()].find((each) => each.key === key);
  return command && (command.why ? () => toast(command.why) : () => command.run());
}
