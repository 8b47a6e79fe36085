// Forms. Their fields hold their own text, so no repaint and no refusal can take it away.

import { h, useRef } from "../dom.js";
import { reasons } from "./notices.js";
import { useWrite } from "./writes.js";

/**
 * Each of `choices` is a button: { label, kind, why, write(send, values, seen) }. `seen` is that prop
 * as it was when the reader began to type, so that a write names the version that they looked at.
 * `layout` may arrange the buttons. In a dialog, `close` adds Cancel and is called on success.
 */
export function Form({
  choices,
  seen,
  close,
  onDone = close,
  onRefused,
  layout,
  children,
  ...more
}) {
  const { attempt, error, isBusy } = useWrite();
  const begun = useRef(null);

  function onsubmit(event) {
    event.preventDefault();
    const form = event.currentTarget;
    const { why, write } = choices[Number(event.submitter?.value ?? 0)];
    if (why) return;
    const values = Object.fromEntries(new FormData(form));
    const looked = begun.current ?? { seen };
    async function sending(send) {
      try {
        return await write(send, values, looked.seen);
      } catch (refusal) {
        if (refusal.code !== "UNREACHABLE") begun.current = null;
        onRefused?.(refusal);
        throw refusal;
      }
    }
    attempt(sending, (result) => {
      begun.current = null;
      form.reset();
      onDone?.(result, values);
    });
  }

  function onkeydown({ key, ctrlKey, metaKey, currentTarget: form }) {
    const primary = form.querySelector("button.primary");
    if (key === "Enter" && (ctrlKey || metaKey) && primary) form.requestSubmit(primary);
  }

  const oninput = () => {
    begun.current ??= { seen };
  };
  const buttons = choices.map(({ label, kind, why, ...rest }, n) =>
    h(
      "button",
      {
        type: "submit",
        value: n,
        class: kind,
        title: why,
        "aria-disabled": Boolean(why || isBusy),
        autofocus: rest.autofocus,
        formnovalidate: rest.needsNoText,
      },
      label,
    ),
  );
  const cancel = close && h("button", { type: "button", onclick: close }, "Close");
  const whys = layout ? [] : [...new Set(choices.map(({ why }) => why).filter(Boolean))];
  return h(
    "form.form",
    { onsubmit, onkeydown, oninput, ref: more.formRef, class: more.class },
    children,
    layout?.(buttons),
    error && h("div.refusal", { role: "alert" }, reasons(error)),
    h(
      "div.buttons",
      whys.length > 0 && h("p.dim.title", whys.join(" ")),
      more.beside,
      cancel,
      !layout && buttons,
    ),
  );
}

/** An input, or with `rows` a text area. `value` is only where it starts. */
export function labelled(label, name, { value, ...attributes } = {}) {
  const own = { name, defaultValue: value ?? "", autocomplete: "off", ...attributes };
  return h("label", h("span", label), h(attributes.rows ? "textarea" : "input", own));
}

/** A text area in a row, where a label above it would be noise. */
export const reply = (label, attributes = {}) =>
  h("textarea", { name: "text", rows: 2, placeholder: label, "aria-label": label, ...attributes });

export function selection(label, name, options, value) {
  const all = options.map(([each, text]) =>
    h("option", { value: each, defaultSelected: String(each) === String(value) }, text),
  );
  return h("label", h("span", label), h("select", { name }, all));
}

/** What someone typed as a list. Spaces separate only where no member can hold one. */
export const members = (text, separator = /[,\n]/) => [
  ...new Set(
    text
      .split(separator)
      .map((each) => each.trim())
      .filter(Boolean),
  ),
];
