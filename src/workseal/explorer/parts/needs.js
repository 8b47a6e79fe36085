// What waits for a person, each with the control that deals with it.

import { h } from "../dom.js";
import { lacks, notAPerson } from "./access.js";
import { Button } from "./buttons.js";
import { Form, reply } from "./forms.js";
import { GATES, gateCard } from "./gates.js";
import { BRIEF, itemRow } from "./items.js";
import { Lazy } from "./lazy.js";
import { memoryCard } from "./memories.js";
import { openMoves } from "./moves.js";
import { EXPECTED, noteCard, ruleFor } from "./notes.js";
import { withCode } from "./notices.js";
import { Change, DECIDING, decision } from "./reviews.js";
import { time } from "./words.js";

export const NEED = `key kind message text command since noteId memoryId gateId
  item { ${BRIEF} ${DECIDING} ${GATES} ${EXPECTED} }`;

const ANSWER = `mutation ($id: ID!, $answer: String!, $version: Int) {
  answerQuestion(itemId: $id, answer: $answer, ifVersion: $version) { item { id } }
}`;
const KINDS = {
  QUESTION: ["key", "Question"],
  PAUSED: ["warn", "Paused"],
  APPROVAL: ["key", "Approval"],
  ATTEMPTS: ["bad", "Out of attempts"],
  CONFLICT: ["bad", "Conflict"],
  BUDGET: ["warn", "Budget"],
  PROGRAM: ["bad", "Agent's program"],
  TARGET_RED: ["bad", "Target is failing"],
  LANDING: ["bad", "Landing"],
};

/** `written` has the notes and the memories that the needs name, by id. */
export function needCard(need, written, prose) {
  const [tone, name] = KINDS[need.kind];
  const marks = [h("span.chip", { class: tone }, name), time(need.since)];
  const heading = need.item
    ? itemRow(need.item, marks)
    : h("div.row.stop", { tabindex: -1 }, h("span.title", need.message), marks);
  return h(
    "div.case",
    { key: need.key, role: "group", "aria-label": need.message },
    heading,
    control(need, written, prose),
  );
}

function control(need, written, prose) {
  const { item, kind } = need;
  const record = written.get(need.noteId ?? need.memoryId);
  const gate = item?.gates.find(({ id }) => id === need.gateId);
  if (record)
    return item ? noteCard(record, prose, ruleFor(item, record)) : memoryCard(record, prose);
  if (gate) return gateCard(gate);
  const text = need.text && h("p.written", kind === "APPROVAL" ? withCode(need.text) : need.text);
  if (!item || need.noteId || need.gateId) return h("div.note", text, h("code.dim", need.command));
  if (item.role === "BLOCKED")
    return h("div.note", h("p.dim", need.message), text, answering(item, kind));
  if (kind === "CONFLICT")
    return h("div.note", h("p.dim", need.message), text, h("div.buttons", moving(item)));
  return h(
    "div.note",
    text,
    h(Lazy, { summary: "Read the change" }, h(Change, { item })),
    decision(item),
  );
}

const moving = (item) => h(Button, { why: lacks("WORK"), run: () => openMoves(item.id) }, "Move…");

/** An answer resumes the item, gives it new attempts, and binds whoever takes it next. */
export function answering(item, kind) {
  const write = (send, { text }, version) => send(ANSWER, { id: item.id, answer: text, version });
  const [label, prompt] =
    kind === "QUESTION" ? ["Answer", "Your answer"] : ["Advise and resume", "Your advice"];
  const choices = [{ label, kind: "primary", why: lacks("MAINTAIN") ?? notAPerson(), write }];
  return h(
    Form,
    { choices, seen: item.version, beside: moving(item) },
    reply(prompt, { required: true }),
  );
}
