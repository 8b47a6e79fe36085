// A gate, and for its keepers the button that passes it.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { action, asking } from "./controls.js";

export const GATES = `gates {
  id kind label before needed isOpen keepers { id name } passes { actor { id name } }
}`;

const PASS =
  "mutation ($id: ID!, $evidence: String) { passGate(id: $id, evidence: $evidence) { id } }";

export function gateCard(gate, viewer) {
  const names = (actors) => actors.map((actor) => actor.name).join(", ");
  const passers = gate.passes.map((pass) => pass.actor).filter(Boolean);
  const has = (actors) => actors.some((actor) => actor.id === viewer?.id);
  const needs = `Before ${gate.before.toLowerCase()}, it needs ${gate.needed} of: ${names(gate.keepers)}.`;
  return h(
    "article.note",
    { "data-key": gate.id },
    h(
      "div.top",
      gate.isOpen ? h("span.chip.good", "Open") : h("span.chip.warn", "Closed"),
      h("b", gate.label),
      !gate.isOpen && has(gate.keepers) && !has(passers) && h("div.buttons", passing(gate)),
    ),
    h("p.dim", needs, passers.length > 0 && ` Passed by ${names(passers)}.`),
  );
}

function passing({ id, kind, label }) {
  if (kind === "APPROVAL") return action("Approve", () => ask(PASS, { id }), "primary");
  return asking("Report", {
    title: "Report that this holds",
    explanation: label,
    prompt: "Evidence",
    write: (evidence) => ask(PASS, { id, evidence }),
  });
}
