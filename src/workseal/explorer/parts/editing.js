// The dialogs that create and edit an item.

import { ask } from "../api.js";
import { h, useAnswer, useRef, useState } from "../dom.js";
import { to } from "../route.js";
import { openDialog, toast } from "./dialogs.js";
import { Form, labelled, members, selection } from "./forms.js";
import { ItemField } from "./item_field.js";
import { BRIEF, itemLine } from "./items.js";

export const EDITABLE = "id version title description priority type tags paths parentId";
export const PRIORITIES = [0, 1, 2, 3, 4].map((n) => [String(n), `P${n}`]);
export const UPDATE = `mutation ($id: ID!, $patch: ItemPatch!, $version: Int) {
  updateItem(id: $id, patch: $patch, ifVersion: $version) { id }
}`;

const CREATE = "mutation ($input: ItemInput!) { createItem(input: $input) { id } }";
const LATEST = `query ($id: ID!) { item(id: $id, trust: ANY) { ${EDITABLE} } }`;
const SIMILAR = `query ($text: String!) {
  similar(text: $text, first: 5, trust: VERIFIED) { nodes { isLikelyDuplicate item { ${BRIEF} } } }
}`;

// For each field: its label, and its value from what was typed.
const FIELDS = {
  title: ["Title", (text) => text],
  description: ["Description", (text) => text || null],
  priority: ["Priority", Number],
  type: ["Type", (text) => text.trim() || null],
  tags: ["Tags", members],
  paths: ["Paths", members],
  parentId: ["Parent", (text) => text.trim() || null],
};

/** A value as its field holds it. A browser turns a text area's line ends into `\n`. */
const asTyped = (value) =>
  (Array.isArray(value) ? value.join(", ") : String(value ?? "")).replaceAll(/\r\n?/g, "\n");

const valuesOf = (names, typed) =>
  Object.fromEntries(names.map((name) => [name, FIELDS[name][1](typed[name])]));

function fields(item, onTitle) {
  const text = (name, more) =>
    labelled(FIELDS[name][0], name, { value: asTyped(item[name]), ...more });
  return [
    text("title", { required: true, autofocus: true, oninput: onTitle }),
    text("description", { rows: 6 }),
    h(
      "div.pairs",
      selection("Priority", "priority", PRIORITIES, item.priority ?? 2),
      text("type"),
      text("tags", { placeholder: "With commas between" }),
      text("paths", { placeholder: "Files that it will change" }),
    ),
    h(ItemField, { label: "Parent", name: "parentId", value: item.parentId }),
  ];
}

export const openNewItem = (start = {}) => openDialog("New item", NewItem, { start }, "roomy");

function NewItem({ start, close }) {
  const [title, setTitle] = useState("");
  const form = useRef();
  const find = async () =>
    title.trim() ? (await ask(SIMILAR, { text: title })).similar.nodes : [];
  const twins = useAnswer(find, [title], 300).data?.filter((hit) => hit.isLikelyDuplicate) ?? [];
  const create = (staysOpen) => async (send, typed) => {
    const blockedBy = members(typed.blockedBy, /[\s,]/);
    const input = { ...valuesOf(Object.keys(FIELDS), typed), blockedBy };
    return { ...(await send(CREATE, { input })).createItem, staysOpen };
  };
  const [made, setMade] = useState([]);
  function onDone({ id, staysOpen }, typed) {
    toast("Created ", h("a.link", { href: to("item", id) }, id));
    if (!staysOpen) return close();
    setMade([...made, id]);
    setTitle("");
    form.current.elements.parentId.value = typed.parentId;
    form.current.elements.title.focus();
  }
  const choices = [
    { label: "Create", kind: "primary", write: create(false) },
    { label: "Create, and add another", write: create(true) },
  ];
  return h(
    Form,
    { choices, close, onDone, formRef: form },
    fields(start, ({ target }) => setTitle(target.value)),
    h(ItemField, { label: "Waits for", name: "blockedBy" }),
    twins.length > 0 && [
      h("p.dim", "It may be a duplicate of:"),
      h(
        "div.rows",
        twins.map(({ item }) => h("div.row", itemLine(item))),
      ),
    ],
    made.length > 0 && h("p.dim", { "aria-live": "polite" }, `Created ${made.join(", ")}.`),
  );
}

export const openEdit = (item) => openDialog(`Edit ${item.id}`, Edit, { item }, "roomy");

/** It sends only what was changed, and only for the version that the reader has been shown. */
function Edit({ item, close }) {
  const [seen, setSeen] = useState(item);
  const names = Object.keys(FIELDS);
  async function write(send, typed) {
    const changed = names.filter((name) => asTyped(typed[name]) !== asTyped(item[name]));
    if (changed.length === 0) return;
    try {
      await send(UPDATE, { id: item.id, patch: valuesOf(changed, typed), version: seen.version });
    } catch (refusal) {
      if (refusal.code !== "CONFLICT") throw refusal;
      setSeen((await ask(LATEST, { id: item.id })).item ?? seen);
      throw LOST_A_RACE;
    }
  }
  const theirs = names.filter((name) => asTyped(seen[name]) !== asTyped(item[name]));
  return h(
    Form,
    { close, choices: [{ label: "Save", kind: "primary", write }] },
    fields(item),
    theirs.length > 0 &&
      h(
        "dl.theirs",
        theirs.map((name) => [
          h("dt", `${FIELDS[name][0]} is now`),
          h("dd.written", asTyped(seen[name]) || "empty"),
        ]),
      ),
  );
}

const LOST_A_RACE = {
  code: "CONFLICT",
  obstacles: [
    {
      message: "Somebody changed this item while you were editing, so nothing was written.",
      remedy: "Save again to write the fields that you changed. The others keep their new values.",
    },
  ],
};
