// An event as a line of the log.

import { h } from "../dom.js";
import { to } from "../route.js";
import { ATTRIBUTION, author } from "./authors.js";
import { plural, sentence, short, time } from "./words.js";

export const EVENT = `seq kind itemId detail ${ATTRIBUTION}`;

const MOVES = {
  START: "Started",
  SUBMIT: "Submitted for review",
  RETURN: "Returned from review",
  COMPLETE: "Completed",
  BLOCK: "Paused",
  RESUME: "Resumed",
  CANCEL: "Cancelled",
  REOPEN: "Reopened",
};

const spoken = (name) => name?.toLowerCase().replaceAll("_", " ");
const edge = ({ from, kind, to: end }) => `${from ?? "?"} ${spoken(kind)} ${end ?? "?"}`;

// For each kind: what happened, and its most useful detail. Other kinds are shown by name.
const TELLINGS = {
  "item.created": (d) => ["Created", d.title],
  "item.updated": (d) => ["Edited", Object.keys(d).join(", ")],
  "item.advanced": (d) => [MOVES[d.trigger], d.causedBy ? `following ${d.causedBy}` : d.summary],
  "dependency.added": (d) => ["Linked", edge(d)],
  "dependency.removed": (d) => ["Unlinked", edge(d)],
  "note.written": (d) => [d.noteId?.startsWith("m-") ? "Remembered" : "Wrote a note", d.key],
  "note.forgotten": (d) => ["Retired a memory", d.reason],
  "note.pinned": (d) => [d.pinned ? "Pinned a memory" : "Unpinned a memory", d.noteId],
  "note.outdated": (d) => ["Made a memory stale", d.noteId],
  "attempt.begun": (d) => [
    d.role === "REVIEWER" ? "Began a review" : "Began an attempt",
    d.attemptId,
  ],
  "attempt.updated": (d) => ["Kept an attempt going", d.attemptId],
  "attempt.ended": (d) => ["Ended an attempt", spoken(d.outcome)],
  "note.reviewed": (d) => [
    d.decision === "REJECT" ? "Rejected a note" : "Approved a note",
    d.reason,
  ],
  "inbox.sent": (d) => ["Left a note in its inbox", d.from && `from ${d.from}`],
  "message.sent": (d) => ["Sent a message", spoken(d.kind)],
  "orchestration.updated": () => ["Updated its assignment or merge"],
  "orchestration.tested": () => ["Recorded a test run"],
  "claim.taken": () => ["Claimed"],
  "claim.ended": (d) => ["Claim ended", spoken(d.end)],
  "submission.made": (d) => ["Submitted a commit", short(d.commit)],
  "submission.inspected": (d) => [
    "Inspected its commit",
    `${plural(d.fileCount ?? 0, "file")} changed`,
  ],
  "submission.returned": (d) => ["Sent its commit back", spoken(d.reason)],
  "submission.voided": () => ["Set its commit aside"],
  "submission.landed": (d) => ["Landed its commit", `as ${short(d.mergeCommit)}`],
  "check.reported": (d) => [d.passed ? "A check passed" : "A check failed", d.name],
  "review.decided": (d) => [d.verdict === "APPROVE" ? "Approved" : "Requested changes", d.message],
  "waiver.granted": (d) => ["Waived its need for a commit", d.reason],
  "waiver.ended": () => ["Ended its waiver"],
  "landing.begun": (d) => ["Began a landing", `${d.landingId} on ${d.target}`],
  "landing.finished": (d) => ["Finished a landing", d.landingId],
  "landing.abandoned": (d) => ["Abandoned a landing", d.landingId],
  "commit.endorsed": (d) => ["Answered for a commit", short(d.commit)],
};

export function telling(event) {
  const detail = event.detail ?? {};
  const [what, about] = TELLINGS[event.kind]?.(detail) ?? [
    sentence(event.kind.replace(".", " ")),
    detail.name ?? detail.label ?? detail.resource ?? detail.slug ?? detail.reason,
  ];
  return h("span.title.clip", what, typeof about === "string" && h("span.dim", ` ${about}`));
}

export function eventRow(event, { hasItem = true } = {}) {
  const { itemId } = event;
  return h(
    "details.event",
    { key: event.seq },
    h(
      "summary.row",
      h("span.id.seq", event.seq),
      author(event.attribution),
      hasItem && h("span.id.about.clip", itemId),
      telling(event),
      time(event.attribution.at),
    ),
    hasItem && itemId && h("a.link.hint", { href: to("item", itemId) }, `Open ${itemId}`),
    h("pre", `${event.kind}\n${JSON.stringify(event.detail ?? {}, null, 2)}`),
  );
}
