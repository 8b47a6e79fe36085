// An item's dependencies, and the dialogs that add and remove one.

import { h, useLayoutEffect, useRef } from "../dom.js";
import { lacks } from "./access.js";
import { Button } from "./buttons.js";
import { openDialog, toast } from "./dialogs.js";
import { Form, selection } from "./forms.js";
import { ItemField } from "./item_field.js";
import { BRIEF, itemRow, leftOut } from "./items.js";
import { section } from "./notices.js";

const EDGE = "fromId toId kind isMet";
export const LINKS = `
  incoming: dependencies(direction: IN, first: 100) { nodes { ${EDGE} item: from { ${BRIEF} } } totalCount withheldCount }
  outgoing: dependencies(direction: OUT, first: 100) { nodes { ${EDGE} item: to { ${BRIEF} } } totalCount withheldCount }`;

const ADD = "mutation ($input: DependencyInput!) { addDependency(input: $input) { kind } }";
const REMOVE = `mutation ($fromId: ID!, $toId: ID!, $kind: DependencyKind) {
  removeDependency(from: $fromId, to: $toId, kind: $kind) { seq }
}`;
const KINDS = {
  BLOCKS: "blocks",
  RELATES_TO: "relates to",
  DISCOVERED_FROM: "was discovered from",
  DUPLICATES: "duplicates",
  SUPERSEDES: "supersedes",
};

/** With both ends it writes at once, and stays open only if that is refused. */
export const openLink = (ends) => openDialog("Add a dependency", Link, ends);

function Link({ from, to, close }) {
  const form = useRef();
  useLayoutEffect(() => (from && to ? form.current.requestSubmit() : undefined), []);
  async function write(send, typed) {
    const input = { from: typed.from.trim(), to: typed.to.trim(), kind: typed.kind };
    await send(ADD, { input });
    toast(`${input.from} ${KINDS[input.kind]} ${input.to}.`);
  }
  const end = (label, name, value) =>
    h(ItemField, { label, name, value, required: true, autofocus: !value });
  return h(
    Form,
    { close, formRef: form, choices: [{ label: "Add", kind: "primary", write }] },
    end("First item", "from", from),
    selection("Kind", "kind", Object.entries(KINDS), "BLOCKS"),
    end("Second item", "to", to),
  );
}

export function openUnlink(fromId, toId) {
  const write = (send) => send(REMOVE, { fromId, toId, kind: "BLOCKS" });
  const choices = [{ label: "Remove", kind: "danger", why: lacks("WORK"), write }];
  const Unlink = ({ close }) =>
    h(Form, { close, choices }, h("p", `${toId} will no longer wait for ${fromId}.`));
  openDialog("Remove this dependency", Unlink);
}

export function links({ incoming, outgoing }) {
  const blocking = (edge) => (edge.isMet ? "Blocked this, now met" : "Blocks this");
  return [
    list("Comes from", incoming, (edge) =>
      edge.kind === "BLOCKS" ? blocking(edge) : `It ${KINDS[edge.kind]} this`,
    ),
    list("Leads to", outgoing, (edge) =>
      edge.kind === "BLOCKS" ? "Waits for this" : `This ${KINDS[edge.kind]} it`,
    ),
  ];
}

function list(title, { nodes, totalCount }, tell) {
  const rows = nodes.map(({ fromId, toId, kind, ...edge }) => {
    const removing = {
      kind: "quiet",
      why: lacks("WORK"),
      "aria-label": `Remove: ${fromId} ${KINDS[kind]} ${toId}`,
      write: (send) => send(REMOVE, { fromId, toId, kind }),
    };
    return h(
      "div.acting",
      { key: `${fromId} ${kind} ${toId}` },
      itemRow(edge.item, h("span.dim.fixed", tell({ kind, ...edge }))),
      h(Button, removing, "Remove"),
    );
  });
  return (
    totalCount > 0 &&
    section(title, totalCount, h("div.rows", rows, leftOut(totalCount - nodes.length)))
  );
}
