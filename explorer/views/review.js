// What needs me? Notes and gates to decide on, and work that has stalled.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { GATES, gateCard } from "../parts/gates.js";
import { BRIEF, itemRow, itemRows, leftOut } from "../parts/items.js";
import { markdown } from "../parts/markdown.js";
import { NOTE, noteCard } from "../parts/notes.js";
import { notice, section } from "../parts/notices.js";

const WAITING = `query ($trust: Trust) {
  reviewQueue(first: 50) { nodes { ${NOTE} item { ${BRIEF} } } totalCount withheldCount }
  gated(first: 500, trust: $trust) { nodes { ${BRIEF} ${GATES} } totalCount withheldCount }
  stalled(first: 50, trust: $trust) {
    nodes { ${BRIEF} expectedNotes { key role required isMet } } totalCount withheldCount
  }
}`;

export async function* view({ trust, viewer }) {
  const [{ reviewQueue: queue, gated, stalled }, prose] = await Promise.all([
    ask(WAITING, { trust }),
    markdown(),
  ]);
  const about = (item, key, card) => h("div.case", { "data-key": key }, itemRow(item), card);
  const notes = queue.nodes.map((note) => about(note.item, note.id, noteCard(note, prose, viewer)));
  const gates = gated.nodes.flatMap((item) =>
    item.gates
      .filter((gate) => !gate.isOpen)
      .map((gate) => about(item, gate.id, gateCard(gate, viewer))),
  );
  const sections = [
    notes.length > 0 &&
      section(
        "Notes to approve",
        queue.totalCount,
        notes,
        leftOut(queue.totalCount - notes.length),
      ),
    gates.length > 0 &&
      section("Closed gates", gates.length, gates, leftOut(gated.totalCount - gated.nodes.length)),
    stalled.totalCount > 0 && section("Stalled", stalled.totalCount, itemRows(stalled, cause)),
  ].filter(Boolean);
  const calm = h("p", "Notes that await approval, closed gates and stalled work will show here.");
  yield {
    withheld: queue.withheldCount + gated.withheldCount + stalled.withheldCount,
    body:
      sections.length > 0
        ? h("div.scrolling", h("div.page", sections))
        : notice("Nothing needs you", calm),
  };
}

function cause(item) {
  const owed = item.expectedNotes.filter(
    (note) => note.required && !note.isMet && note.role === item.role,
  );
  const owes = `Owes ${owed.map((note) => note.key).join(", ")}`;
  return [h("span.dim.fixed", owed.length > 0 ? owes : "Lapsed, or dropped often")];
}
