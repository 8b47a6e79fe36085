// A memory with all that can be done to it, and the dialog that keeps a new one.

import { PAGE, rows } from "../api.js";
import { h, useAnswer } from "../dom.js";
import { to } from "../route.js";
import { lacks } from "./access.js";
import { body, reviewing, validity, verdict, WRITTEN } from "./approvals.js";
import { author, endorsing } from "./authors.js";
import { asking, Button } from "./buttons.js";
import { openDialog, toast } from "./dialogs.js";
import { Form, labelled, members } from "./forms.js";
import { ItemField } from "./item_field.js";
import { Lazy } from "./lazy.js";
import { reasons } from "./notices.js";
import { short, time } from "./words.js";

export const MEMORY = `${WRITTEN} signature paths under learntOn awaitsApproval isPinned isStale forgotten { detail }`;

const REMEMBER = "mutation ($input: MemoryInput!) { remember(input: $input) { id } }";
const PIN = "mutation ($id: ID!, $pinned: Boolean!) { pinMemory(id: $id, pinned: $pinned) { id } }";
const FORGET = "mutation ($id: ID!, $reason: String!) { forget(id: $id, reason: $reason) { id } }";
const BRIEFED = `query ($id: ID!, $first: Int, $after: String) {
  list: briefedAttempts(noteId: $id, first: $first, after: $after) { nodes { id itemId landedCommit } ${PAGE} }
}`;

export function memoryCard(memory, prose) {
  const { id, forgotten, supersededBy } = memory;
  const about = (words, itemId) =>
    itemId && h("span.dim", words, h("a.link", { href: to("item", itemId) }, itemId));
  const chip = (isSo, tone, text, title) => isSo && h("span.chip", { class: tone, title }, text);
  return h(
    "article.note.stop",
    { key: id, tabindex: -1 },
    h(
      "div.top",
      h("span.id", id),
      memory.key && h("span.chip.key", h("span.clip", memory.key)),
      author(memory.attribution),
      time(memory.createdAt),
      about("learnt on ", memory.learntOn),
      about("for all under ", memory.under),
      chip(memory.isPinned, "good", "Pinned"),
      chip(memory.isStale, "warn", "Stale", "Its files have changed since"),
      chip(memory.awaitsApproval, "warn", "Awaits approval"),
      chip(supersededBy, null, `Superseded by ${supersededBy?.id}`),
      chip(forgotten, "bad", "Retired"),
      validity(memory),
    ),
    body(memory, prose),
    memory.paths.length > 0 && h("code.dim", memory.paths.join(", ")),
    verdict(memory),
    forgotten && h("p.dim.written", forgotten.detail?.reason),
    h(Lazy, { summary: "Who was briefed with it" }, h(Briefed, { id })),
    !(forgotten || supersededBy || memory.redacted) && h("div.buttons", actions(memory)),
  );
}

function actions(memory) {
  const { id, isPinned, awaitsApproval } = memory;
  const pinning = { why: lacks("MAINTAIN"), write: (send) => send(PIN, { id, pinned: !isPinned }) };
  return [
    endorsing(memory.attribution, { noteIds: [id] }),
    // One with no signature may be imported, and then its importer can review it.
    reviewing(memory, "reviewMemory", { isWanted: awaitsApproval, mayBeOwn: !memory.signature }),
    h(Button, pinning, isPinned ? "Unpin" : "Pin"),
    asking("Retire", {
      why: lacks("WORK"),
      title: `Retire ${id}`,
      explanation: "No briefing will bring it again. It stays in the history.",
      write: (send, reason) => send(FORGET, { id, reason }),
    }),
  ];
}

function Briefed({ id }) {
  const { data, error } = useAnswer(() => rows(BRIEFED, { id }, Infinity), [id]);
  if (!data) return error ? reasons(error) : h("p.dim", "Reading…");
  return data.nodes.length > 0
    ? h("div.rows.bounded", data.nodes.map(briefedRow))
    : h("p.dim", "No attempt yet.");
}

export const briefedRow = ({ id, itemId, landedCommit }) =>
  h(
    "a.row",
    { key: id, href: to("item", itemId) },
    h("span.id", id),
    h("span.title.clip", itemId),
    h("span.dim", landedCommit ? ["landed in ", h("code", short(landedCommit))] : "not landed"),
  );

export const openRemember = () => openDialog("Remember a lesson", Remember, {}, "roomy");

function Remember({ close }) {
  async function write(send, { body, key, paths, under }) {
    const input = {
      body,
      key: key.trim() || null,
      paths: members(paths),
      under: under.trim() || null,
    };
    toast(`Remembered as ${(await send(REMEMBER, { input })).remember.id}.`);
  }
  return h(
    Form,
    { close, choices: [{ label: "Remember", kind: "primary", write }] },
    labelled("Lesson", "body", { rows: 4, required: true, autofocus: true }),
    h(
      "div.pairs",
      labelled("Key", "key", { placeholder: "The same key supersedes" }),
      labelled("Paths", "paths", { placeholder: "Files that it is about" }),
    ),
    h(ItemField, { label: "Only for the items under", name: "under" }),
  );
}
