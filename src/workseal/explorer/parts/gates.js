// A gate, and the button that passes it.

import { h } from "../dom.js";
import { session } from "../session.js";
import { lacks } from "./access.js";
import { asking, Button } from "./buttons.js";

export const GATES = `gates {
  id kind label before needed isOpen keepers { id name } passes { actor { id name } }
}`;

const PASS =
  "mutation ($id: ID!, $evidence: String) { passGate(id: $id, evidence: $evidence) { id } }";

export function gateCard(gate) {
  const names = (actors) => actors.map((actor) => actor.name).join(", ");
  const passers = gate.passes.map((pass) => pass.actor).filter(Boolean);
  const has = (actors) => actors.some((actor) => actor.id === session.viewer?.id);
  const needs = `Before ${gate.before.toLowerCase()}, it needs ${gate.needed} of: ${names(gate.keepers)}.`;
  const why =
    lacks("WORK") ??
    (has(passers)
      ? "You have passed it."
      : has(gate.keepers)
        ? null
        : "You are not one of its keepers.");
  return h(
    "article.note",
    { key: gate.id },
    h(
      "div.top",
      gate.isOpen ? h("span.chip.good", "Open") : h("span.chip.warn", "Closed"),
      h("b", gate.label),
    ),
    h("p.dim", needs, passers.length > 0 && ` Passed by ${names(passers)}.`),
    !gate.isOpen && h("div.buttons", why && h("p.dim.title", why), passing(gate, why)),
  );
}

function passing({ id, kind, label }, why) {
  if (kind === "APPROVAL") {
    return h(Button, { kind: "primary", why, write: (send) => send(PASS, { id }) }, "Approve");
  }
  return asking("Report", {
    why,
    title: "Report that this holds",
    explanation: label,
    prompt: "Evidence",
    write: (send, evidence) => send(PASS, { id, evidence }),
  });
}
