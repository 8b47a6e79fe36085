// What notes and memories share: their validity, their review, and the buttons that give one.

import { h } from "../dom.js";
import { session } from "../session.js";
import { isOwnParty, lacks } from "./access.js";
import { ATTRIBUTION, author } from "./authors.js";
import { asking, Button } from "./buttons.js";
import { time } from "./words.js";

export const WRITTEN = `id key body redacted createdAt validFrom validUntil supersededBy { id }
  ${ATTRIBUTION} review { decision reason ${ATTRIBUTION} }`;

export const isEarly = (note) => Boolean(note.validFrom) && new Date(note.validFrom) > Date.now();
const isOver = (note) => Boolean(note.validUntil) && new Date(note.validUntil) <= Date.now();

export function validity(note) {
  if (isOver(note)) return [h("span.chip.warn", "Expired"), time(note.validUntil)];
  if (isEarly(note))
    return [h("span.chip.warn", "Not yet valid"), h("span.dim", "begins ", time(note.validFrom))];
  return note.validUntil && h("span.dim", "expires ", time(note.validUntil));
}

export const body = (note, prose) =>
  note.redacted ? h("p.dim", "Its text was removed for good.") : prose(note.body);

export const verdict = ({ review }) =>
  review &&
  h(
    "div.verdict",
    review.decision === "APPROVE"
      ? h("span.chip.good", "Approved")
      : h("span.chip.bad", "Rejected"),
    author(review.attribution),
    h("span.dim", review.reason),
  );

/** Approve and Reject. Either reverses an earlier review. `mutation` is reviewNote or reviewMemory. */
export function reviewing(note, mutation, { isWanted, mayBeOwn }) {
  const review = `mutation ($id: ID!, $decision: Decision!, $reason: String) {
    ${mutation}(id: $id, decision: $decision, reason: $reason) { id }
  }`;
  const isOwn = !mayBeOwn && isOwnParty(note.attribution.actor);
  const why =
    lacks("MAINTAIN") ??
    (isOwn ? "You can't review what you wrote. Ask another maintainer." : null);
  const isMine = (decision) =>
    note.review?.decision === decision && note.review.attribution.actor?.id === session.viewer?.id;
  const approving = {
    kind: isWanted && "primary",
    why: why ?? (isMine("APPROVE") ? "You have approved it." : null),
    write: (send) => send(review, { id: note.id, decision: "APPROVE" }),
  };
  return [
    why && isWanted && h("p.dim.title", why),
    asking("Reject", {
      why: why ?? (isMine("REJECT") ? "You have rejected it." : null),
      title: "Reject this",
      explanation: "It is hidden from verified reads, and the same text is refused here.",
      write: (send, reason) => send(review, { id: note.id, decision: "REJECT", reason }),
    }),
    h(Button, approving, "Approve"),
  ];
}
