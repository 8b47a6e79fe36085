// Buttons, fields and the dialog that confirms a write.

import { h, update } from "../dom.js";
import { amend, amended, current, refresh } from "../route.js";
import { reasons } from "./notices.js";

const TYPING_MS = 200;
const LEVELS = ["READ", "WORK", "MAINTAIN", "OWN"];

let typing;

export const may = (viewer, access) => LEVELS.indexOf(viewer?.access) >= LEVELS.indexOf(access);

/** A field that keeps its text in the address. */
export function field(name, label, attributes = {}) {
  const { view, params } = current();
  function oninput({ target }) {
    clearTimeout(typing);
    typing = setTimeout(
      () => current().view === view && amend({ [name]: target.value }),
      TYPING_MS,
    );
  }
  const own = { value: params[name] ?? "", placeholder: label, "aria-label": label, oninput };
  return h("input", { ...own, "data-key": name, ...attributes });
}

/** `options` is a list of [value, text]. */
export function choice(name, label, options) {
  const chosen = current().params[name];
  return h(
    "select",
    { "aria-label": label, onchange: ({ target }) => amend({ [name]: target.value }) },
    [["", label], ...options].map(([value, text]) =>
      h("option", { value, selected: value === chosen }, text),
    ),
  );
}

export function toggle(name, label) {
  const isOn = Boolean(current().params[name]);
  const onchange = () => location.assign(amended({ [name]: isOn ? null : "1" }));
  return h("label.toggle", h("input", { type: "checkbox", checked: isOn, onchange }), label);
}

/** A button that writes at once. A refusal is shown, and the view is read again either way. */
export function action(label, write, kind = "plain") {
  async function onclick({ currentTarget: button }) {
    button.disabled = true;
    await write().catch((error) => modal(h("h2", "That was refused"), reasons(error), buttons()));
    button.disabled = false;
    refresh();
  }
  return h("button", { type: "button", class: kind, onclick }, label);
}

/** A button that first asks for a line of text, and keeps it if the write is refused. */
export function asking(label, { title, explanation, prompt, write, kind = "plain" }) {
  async function onsubmit(event) {
    event.preventDefault();
    const form = event.currentTarget;
    event.submitter.disabled = true;
    try {
      await write(form.elements.text.value);
      form.closest("dialog").close();
      refresh();
    } catch (error) {
      update(form.querySelector("[role=alert]"), reasons(error));
      event.submitter.disabled = false;
    }
  }
  const form = () =>
    h(
      "form",
      { onsubmit },
      h("h2", title),
      h("p.dim", explanation),
      h("label", prompt, h("input", { name: "text", required: true, autocomplete: "off" })),
      h("div", { role: "alert" }),
      buttons(h("button", { type: "submit", class: kind === "plain" ? "primary" : kind }, label)),
    );
  return h("button", { type: "button", class: kind, onclick: () => modal(form()) }, label);
}

function buttons(confirm) {
  const onclick = ({ target }) => target.closest("dialog").close();
  return h(
    "div.buttons",
    h("button", { type: "button", onclick }, confirm ? "Cancel" : "Close"),
    confirm,
  );
}

function modal(...content) {
  const dialog = document.body.appendChild(h("dialog", content));
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
}
