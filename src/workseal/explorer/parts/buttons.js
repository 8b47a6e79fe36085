// Buttons. One that the viewer may not use can still be pressed, and then says why.

import { h, useState } from "../dom.js";
import { openDialog } from "./dialogs.js";
import { Form, labelled } from "./forms.js";
import { reasons } from "./notices.js";
import { useWrite } from "./writes.js";

/** It calls `run`, or else `write(send)`. A refusal, or `why`, is shown beside it. */
export function Button({ run, write, why, kind, children, ...attributes }) {
  const { attempt, error, isBusy } = useWrite();
  const [wasTried, setTried] = useState(false);
  function onclick({ detail: clicks }) {
    if (clicks > 1) return; // By then another row's button may lie under the pointer.
    if (why) setTried(!wasTried);
    else if (write) attempt(write);
    else run();
  }
  const own = { type: "button", class: kind, "aria-disabled": Boolean(why || isBusy), onclick };
  const fault = why ? wasTried && { message: why } : error;
  return [
    h("button", { ...own, ...attributes, title: why ?? attributes.title }, children),
    fault && h("div.refusal", { role: "alert" }, reasons(fault)),
  ];
}

export const commandButton = ({ name, label = name, key, run, why }, kind) =>
  h(Button, { run, why, kind, title: key && `${name} (${key})`, "aria-keyshortcuts": key }, label);

/** Opens a dialog that asks for a line of text, and then calls `write(send, text)`. */
export function openAsking({ label, title, explanation, prompt = "Reason", write, kind }) {
  const Asking = ({ close }) =>
    h(
      Form,
      {
        close,
        choices: [{ label, kind: kind ?? "primary", write: (send, { text }) => write(send, text) }],
      },
      h("p.dim", explanation),
      labelled(prompt, "text", { required: true, autofocus: true }),
    );
  openDialog(title, Asking);
}

export const asking = (label, { why, ...options }) =>
  h(Button, { why, kind: options.kind, run: () => openAsking({ label, ...options }) }, label);
