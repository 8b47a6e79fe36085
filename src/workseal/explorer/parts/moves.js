// The dialog that moves an item. It shows what each move would meet before any is tried.

import { ask } from "../api.js";
import { h, useAnswer, useLayoutEffect, useRef, useState } from "../dom.js";
import { lacks } from "./access.js";
import { openDialog } from "./dialogs.js";
import { Form, labelled } from "./forms.js";
import { BRIEF, itemLine } from "./items.js";
import { obstacles, reasons } from "./notices.js";

// For each trigger: its name, and the roles that it may lead to.
const MOVES = {
  START: ["Start", "WORK"],
  SUBMIT: ["Submit for review", "REVIEW"],
  RETURN: ["Return to work", "WORK"],
  RESUME: ["Resume", "QUEUE", "WORK", "REVIEW"],
  REOPEN: ["Reopen", "QUEUE"],
  COMPLETE: ["Complete", "TERMINAL"],
  BLOCK: ["Pause", "BLOCKED"],
  CANCEL: ["Cancel the item", "TERMINAL"],
};

const EACH = Object.keys(MOVES).map(
  (name) => `${name}: obstacles(trigger: ${name}) { code message remedy }`,
);
const OBSTACLES = `query ($id: ID!) { item(id: $id, trust: ANY) { ${BRIEF} version ${EACH.join(" ")} } }`;
export const ADVANCE = `mutation ($id: ID!, $trigger: Trigger!, $summary: String, $version: Int) {
  advanceItem(id: $id, trigger: $trigger, summary: $summary, ifVersion: $version) { item { id } }
}`;

/** `towards` is the role of the column that its card was dropped on. */
export const openMoves = (id, towards) => openDialog(`Move ${id}`, Moves, { id, towards }, "roomy");

function Moves({ id, towards, close }) {
  const [tries, setTries] = useState(0);
  const form = useRef();
  const { data, error } = useAnswer(() => ask(OBSTACLES, { id }), [tries]);
  const item = data?.item;
  useLayoutEffect(() => form.current?.querySelector(".move button")?.focus(), [Boolean(item)]);
  if (!item) {
    const why = error ?? (data && { message: `${id} no longer exists.` });
    return why ? h("div", { role: "alert" }, reasons(why)) : h("p.dim", "Asking the gates…");
  }

  const possible = Object.keys(MOVES).filter((name) => !item[name].some(isImpossible));
  const wanted = possible.filter((name) => MOVES[name].includes(towards));
  const triggers = [...new Set([...wanted, ...possible])];
  const inTheWay = (name) => (lacks("WORK") ? [{ message: lacks("WORK") }] : item[name]);
  const choices = triggers.map((trigger) => ({
    label: MOVES[trigger][0],
    kind: trigger === wanted[0] && "primary",
    why: inTheWay(trigger)[0]?.message,
    write: (send, { summary }) =>
      send(ADVANCE, { id, trigger, summary: summary || null, version: item.version }),
  }));
  const layout = (buttons) =>
    buttons.map((button, n) =>
      h("div.move", { key: triggers[n] }, button, h("div", obstacles(inTheWay(triggers[n])))),
    );
  return h(
    Form,
    { choices, layout, close, formRef: form, onRefused: () => setTries(tries + 1) },
    h("div.top", itemLine(item)),
    towards &&
      wanted.length === 0 &&
      h("p.dim", "No one move leads to that column. These are possible:"),
    labelled("Why, for the log", "summary", { rows: 2, placeholder: "Optional" }),
  );
}

const isImpossible = (obstacle) => obstacle.code === "INVALID_TRANSITION";
