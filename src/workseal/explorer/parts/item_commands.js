// What can be done to one item, for its buttons, its keys and the palette.

import { to } from "../route.js";
import { lacks } from "./access.js";
import { openAsking } from "./buttons.js";
import { openEdit, openNewItem } from "./editing.js";
import { openLink } from "./links.js";
import { openMoves } from "./moves.js";
import { openWhy } from "./questions.js";

const WAIVE =
  "mutation ($id: ID!, $reason: String!) { waiveCode(id: $id, reason: $reason) { id } }";

export function itemCommands(item) {
  const { id } = item;
  const why = lacks("WORK");
  const note = () => document.querySelector("#new-note").focus();
  const commands = {
    move: { name: "Move…", key: "s", run: () => openMoves(id) },
    edit: { name: "Edit", key: "e", why, run: () => openEdit(item) },
    note: { name: "Write a note", key: "n", why, run: note },
    child: { name: "Add a child", key: "a", why, run: () => openNewItem({ parentId: id }) },
    blocker: { name: "Add a blocker", key: "b", why, run: () => openLink({ to: id }) },
    dependent: { name: "Add a dependent", key: "d", why, run: () => openLink({ from: id }) },
    waits: { name: "Why does it wait for…", key: "y", run: () => openWhy(id) },
    graph: { name: "Show in graph", key: "g", run: () => location.assign(to("graph", id)) },
  };
  if (item.needsCommit && item.role !== "TERMINAL") {
    commands.waive = { name: "Waive its commit", why: lacks("MAINTAIN"), run: () => waive(id) };
  }
  return commands;
}

const waive = (id) =>
  openAsking({
    label: "Waive",
    title: `Let ${id} complete without a commit`,
    explanation: "No check and no landing will stand behind it.",
    write: (send, reason) => send(WAIVE, { id, reason }),
  });
