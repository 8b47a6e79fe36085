// Modal dialogs, and the short message that follows a write.

import { h, render } from "../dom.js";
import { restoreFocus } from "../focus.js";

const TOAST_MS = 6000;

/** Draws `Content`, which gets `close` among its props. It has the focus as soon as this returns. */
export function openDialog(title, Content, props = {}, kind = "") {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const close = () => {
    dialog.close();
    render(null, dialog);
    dialog.remove();
    restoreFocus();
  };
  Object.assign(dialog, { className: kind, ariaLabel: title });
  // After Escape, `cancel` comes at once, but `close` may come after the next key.
  dialog.oncancel = dialog.onclose = () => dialog.isConnected && close();
  render([kind !== "palette" && h("h2", title), h(Content, { ...props, close })], dialog);
  dialog.showModal();
}

let toastTimer;

export function toast(...content) {
  const place = document.querySelector("#toasts");
  clearTimeout(toastTimer);
  render(h("p.toast", content), place);
  toastTimer = setTimeout(() => render(null, place), TOAST_MS);
}
