// A note with its author, and the buttons that review it.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { ATTRIBUTION, author } from "./authors.js";
import { action, asking, may } from "./controls.js";
import { time } from "./words.js";

export const NOTE = `id key body redacted createdAt validUntil supersededBy { id } ${ATTRIBUTION}
  review { decision reason ${ATTRIBUTION} }`;

const REVIEW = `mutation ($id: ID!, $decision: Decision!, $reason: String) {
  reviewNote(id: $id, decision: $decision, reason: $reason) { id }
}`;

/** `prose` draws Markdown. A `viewer` who may review the note gets buttons to do so. */
export function noteCard(note, prose, viewer, ...more) {
  const { review } = note;
  return h(
    "article.note",
    { "data-key": note.id },
    h(
      "div.top",
      note.key && h("span.chip.key", h("span.clip", note.key)),
      author(note.attribution),
      time(note.createdAt),
      note.validUntil && h("span.dim", "expires ", time(note.validUntil)),
      !review && isReviewable(note, viewer) && decisions(note),
    ),
    note.redacted ? h("p.dim", "Its text was removed for good.") : prose(note.body),
    review &&
      h(
        "div.verdict",
        review.decision === "APPROVE"
          ? h("span.chip.good", "Approved")
          : h("span.chip.bad", "Rejected"),
        author(review.attribution),
        h("span.dim", review.reason),
      ),
    more,
  );
}

function isReviewable({ attribution: by, redacted, supersededBy }, viewer) {
  const isAnothers = by.actor && !by.withdrawn && by.actor.name !== viewer?.name;
  return may(viewer, "MAINTAIN") && isAnothers && !redacted && !supersededBy;
}

function decisions({ id }) {
  return h(
    "div.buttons",
    asking("Reject", {
      title: "Reject this note",
      explanation: "It is hidden from verified reads, and the same text is refused on this item.",
      prompt: "Reason",
      write: (reason) => ask(REVIEW, { id, decision: "REJECT", reason }),
    }),
    action("Approve", () => ask(REVIEW, { id, decision: "APPROVE" }), "primary"),
  );
}
