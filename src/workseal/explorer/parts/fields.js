// The panel beside an item: its fields, and all that can be done to it.

import { h } from "../dom.js";
import { lacks } from "./access.js";
import { Button, commandButton } from "./buttons.js";
import { PRIORITIES, UPDATE } from "./editing.js";
import { STATES, stateIcon, stateOf } from "./items.js";
import { number, sentence, time } from "./words.js";

export const FIELDS = `type tags paths traits complexity statusLabel notBefore version origin metadata
  createdAt updatedAt finishedAt progress { role count } claim { expiresAt actor { id } } leases { resource }
  orchestration { branch mergeStatus assignedAgent { name } lastTestResult { passed } }`;

const RELEASE = `mutation ($id: ID!, $holder: ID) {
  releaseClaim(itemId: $id, ifHeldBy: $holder) { itemId }
}`;

export function fieldsPanel(item, commands) {
  const { claim, orchestration: run, metadata } = item;
  const chips = (names) =>
    names.length > 0 && names.map((name) => h("span.chip", h("span.clip", name)));
  const below = item.progress.reduce((sum, each) => sum + each.count, 0);
  const done = item.progress.find((each) => each.role === "TERMINAL")?.count ?? 0;
  const owed = item.expectedNotes.filter((note) => note.required && !note.isMet);
  const releasing = {
    kind: "quiet",
    why: lacks("WORK"),
    write: (send) => send(RELEASE, { id: item.id, holder: claim.actor.id }),
  };
  const rows = {
    State: [stateIcon(item), STATES[stateOf(item)], item.isReady && h("span.chip.good", "Ready")],
    Label: item.statusLabel,
    Priority: priorities(item),
    Holder: claim && [claim.actor.name, h(Button, releasing, "Release")],
    "Claim ends": claim?.expiresAt && time(claim.expiresAt),
    Progress: below > 0 && `${number(done)} of ${number(below)} finished`,
    "Notes owed": item.role !== "TERMINAL" && chips(owed.map((note) => note.key)),
    Type: item.type,
    Tags: chips(item.tags),
    Paths: chips(item.paths),
    Traits: chips(item.traits),
    Leases: chips(item.leases.map((lease) => lease.resource)),
    Complexity: item.complexity,
    Assigned: run?.assignedAgent?.name,
    Branch: run?.branch,
    Merge: run?.mergeStatus && sentence(run.mergeStatus),
    Tests: run?.lastTestResult && (run.lastTestResult.passed ? "Passed" : "Failed"),
    "Not before": item.notBefore && time(item.notBefore),
    Created: time(item.createdAt),
    Updated: time(item.updatedAt),
    Finished: item.finishedAt && time(item.finishedAt),
    Version: item.version,
    Origin: item.origin,
  };
  const given = Object.entries(rows).filter(([, value]) => value);
  return h(
    "aside.panel",
    h(
      "dl",
      given.map(([name, value]) => h("div", { key: name }, h("dt", name), h("dd", value))),
    ),
    h(
      "div.choices",
      commands.map((command) => commandButton(command, "quiet")),
    ),
    metadata !== null &&
      h("details", h("summary.dim", "Metadata"), h("pre", JSON.stringify(metadata, null, 2))),
  );
}

function priorities({ id, priority, version }) {
  const each = PRIORITIES.map(([value, name]) => {
    const write = (send) => send(UPDATE, { id, version, patch: { priority: Number(value) } });
    const isChosen = Number(value) === priority;
    return h(Button, { why: lacks("WORK"), write, "aria-pressed": String(isChosen) }, name);
  });
  return h("div.switch", { role: "group", "aria-label": "Priority" }, each);
}
