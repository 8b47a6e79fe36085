// What awaits anybody's decision? Items in review, notes, gates and merges, and stalled work.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { WRITTEN } from "../parts/approvals.js";
import { GATES, gateCard } from "../parts/gates.js";
import { BRIEF, itemRow, itemRows, leftOut } from "../parts/items.js";
import { markdown } from "../parts/markdown.js";
import { EXPECTED, noteCard, ruleFor } from "../parts/notes.js";
import { notice, section } from "../parts/notices.js";
import { inReview, reviewRows } from "../parts/reviews.js";
import { sentence } from "../parts/words.js";

const UNMERGED = "PENDING TESTING TEST_FAILED AWAITING_APPROVAL MERGING CONFLICT FAILED";
const WAITING = `query ($trust: Trust) {
  reviewQueue(first: 50) { nodes { ${WRITTEN} item { ${BRIEF} ${EXPECTED} } } totalCount withheldCount }
  gated(first: 500, trust: $trust) { nodes { ${BRIEF} ${GATES} } totalCount withheldCount }
  unmerged: items(filter: { roles: [REVIEW], mergeStatuses: [${UNMERGED}] }, first: 200, trust: $trust) {
    nodes { ${BRIEF} ${EXPECTED} submission { id } orchestration { mergeStatus } } totalCount withheldCount
  }
  stalled(first: 200, trust: $trust) { nodes { ${BRIEF} ${EXPECTED} } totalCount withheldCount }
}`;

export async function* view({ trust }) {
  const [{ reviewQueue: queue, gated, unmerged, stalled }, reviewed, prose] = await Promise.all([
    ask(WAITING, { trust }),
    inReview(trust),
    markdown(),
  ]);
  const about = (item, key, card) => h("div.case", { key: key }, itemRow(item), card);
  const notes = queue.nodes.map((note) =>
    about(note.item, note.id, noteCard(note, prose, ruleFor(note.item, note))),
  );
  const gates = gated.nodes.flatMap((item) =>
    item.gates.filter((gate) => !gate.isOpen).map((gate) => about(item, gate.id, gateCard(gate))),
  );
  const sections = [
    reviewRows(reviewed),
    notes.length > 0 &&
      section(
        "Notes to approve",
        queue.totalCount,
        notes,
        leftOut(queue.totalCount - notes.length),
      ),
    gates.length > 0 &&
      section("Closed gates", gates.length, gates, leftOut(gated.totalCount - gated.nodes.length)),
    listing(
      "To merge",
      unmerged,
      (item) => !item.submission && owed(item).length === 0,
      mergeStatus,
    ),
    // An item counts as lacking notes as soon as it is claimed, which needs no attention yet.
    listing("Stalled", stalled, (item) => !item.claim, cause),
  ].filter(Boolean);
  const calm = h(
    "p",
    "Items in review, notes to approve, closed gates, merges and stalled work will show here.",
  );
  yield {
    withheld: {
      item: [reviewed, gated, stalled].reduce((sum, page) => sum + page.withheldCount, 0),
      note: queue.withheldCount,
    },
    body:
      sections.length > 0
        ? h("div.scrolling", h("div.page", sections))
        : notice("Nothing awaits a decision", calm),
  };
}

/** A section for the entries of a page that `belong`. Later pages are only counted. */
function listing(title, page, belongs, more) {
  const nodes = page.nodes.filter(belongs);
  const totalCount = nodes.length + page.totalCount - page.nodes.length;
  return totalCount > 0 && section(title, totalCount, itemRows({ nodes, totalCount }, more));
}

const owed = (item) =>
  item.expectedNotes
    .filter((note) => note.required && !note.isMet && note.role === item.role)
    .map((note) => note.key);

const mergeStatus = (item) => [
  h("span.dim.fixed", sentence(item.orchestration?.mergeStatus ?? "PENDING")),
];

function cause(item) {
  const keys = owed(item).join(", ");
  return [h("span.dim.fixed", keys ? `Owes ${keys}` : "Lapsed, or dropped often")];
}
