// Forms. Their fields hold their own text, so no repaint and no refusal can take it away.

import { h, useLayoutEffect, useRef, useState } from "../dom.js";
import { clearSent, draftIn, openDraft } from "./drafts.js";
import { reasons } from "./notices.js";
import { useWrite } from "./writes.js";

/**
 * Each of `choices` is a button: { label, kind, why, write(send, values, seen) }. `seen` is that prop
 * as it was when the reader began to type, so that a write names the version that they looked at.
 * `layout` may arrange the buttons. In a dialog, `close` adds Close and is called on success.
 * Ctrl-Enter presses the primary button. With `hasNoDefault` it only goes to the buttons.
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
  const { attempt, beginNext, error, isBusy, isSending } = useWrite();
  const [isWarned, setWarned] = useState(false);
  const [begun, typedAt, ownRef] = [useRef(null), useRef(), useRef()];
  const ref = more.formRef ?? ownRef;

  // A repaint may remove the form while it is typed in. Leaving the view is the reader's own choice.
  useLayoutEffect(() => {
    const form = ref.current;
    return () => {
      const isTyping = form.contains(document.activeElement) && typedAt.current === location.hash;
      const draft = !close && isTyping && !isSending() && draftIn(form);
      if (draft) queueMicrotask(() => openDraft(draft));
    };
  }, []);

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
      if (clearSent(form, values)) beginNext();
      onDone?.(result, values);
    });
  }

  function onkeydown(event) {
    const { key, ctrlKey, metaKey, currentTarget: form } = event;
    if (key === "Escape" && close && !isWarned && !event.defaultPrevented && draftIn(form)) {
      event.preventDefault();
      setWarned(true);
    }
    if (!(key === "Enter" && (ctrlKey || metaKey))) return;
    event.preventDefault();
    const primary = !more.hasNoDefault && form.querySelector("button.primary");
    if (primary) form.requestSubmit(primary);
    else form.querySelector("[type=submit]").focus();
  }

  function oninput() {
    begun.current ??= { seen };
    typedAt.current = location.hash;
    beginNext();
    setWarned(false);
  }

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
        // By a second click, another row's button may lie under the pointer.
        onclick: (event) => event.detail > 1 && event.preventDefault(),
      },
      label,
    ),
  );
  const cancel = close && h("button", { type: "button", onclick: close }, "Close");
  const whys = layout ? [] : [...new Set(choices.map(({ why }) => why).filter(Boolean))];
  return h(
    "form.form",
    { onsubmit, onkeydown, oninput, ref, class: more.class },
    children,
    layout?.(buttons),
    error && h("div.refusal", { role: "alert" }, reasons(error)),
    isWarned && h("p.dim", { role: "alert" }, "Press Escape again to discard what you typed."),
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
