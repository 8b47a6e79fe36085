// What has been typed into a form and not sent, which must not vanish.

import { h } from "../dom.js";
import { openDialog } from "./dialogs.js";

const textFields = (form) => [...form.querySelectorAll("textarea, input")];

/** What was typed into the form's text areas. */
export const draftIn = (form) =>
  [...form.querySelectorAll("textarea")]
    .filter((area) => area.value !== area.defaultValue)
    .map((area) => area.value)
    .join("\n\n");

/** Clears the values that were `sent`. Returns whether more was typed meanwhile, which stays. */
export function clearSent(form, sent) {
  const newer = textFields(form)
    .map((field) => [field, field.value, sent[field.name]])
    .filter(([, now, then]) => now !== then);
  form.reset();
  for (const [field, now, then] of newer)
    field.value = now.startsWith(then) ? now.slice(then.length) : now;
  return newer.length > 0;
}

/** Shows the text of a form that has gone. Further keys then go into it, and run no commands. */
export function openDraft(text) {
  const Draft = ({ close }) =>
    h(
      "div.form",
      h("p.dim", "A change from elsewhere has removed the form. What you typed was not sent."),
      h("textarea", { rows: 6, defaultValue: text, "aria-label": "What you typed" }),
      h("div.buttons", h("button", { type: "button", onclick: close }, "Close")),
    );
  openDialog("This has changed while you typed", Draft);
  document.activeElement.setSelectionRange?.(text.length, text.length);
}
