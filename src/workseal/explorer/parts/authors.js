// Who wrote something, and how far that is proven.

import { h } from "../dom.js";
import { lacks } from "./access.js";
import { asking } from "./buttons.js";
import { icon } from "./icons.js";
import { sentence } from "./words.js";

export const ATTRIBUTION = `attribution {
  verdict reason claimedName withdrawn at seq actor { id name actsFor { id } } endorsedBy { name }
}`;

const DOUBTS = { ABSENT: "Unsigned", REJECTED: "Bad proof", UNAVAILABLE: "Key unavailable" };
const ENDORSE = `mutation ($reason: String!, $itemIds: [ID!], $noteIds: [ID!]) {
  endorse(reason: $reason, itemIds: $itemIds, noteIds: $noteIds) { seq }
}`;

const isProven = (by) => by.verdict === "VERIFIED" && !by.withdrawn;

/** A name that is only claimed is set apart, so that it can't pass for a proven one. */
export function author(by) {
  const claimed = by.claimedName ? ["claims to be “", h("bdi", by.claimedName), "”"] : "nameless";
  return h(
    "span.author",
    by.actor ? h("b.clip", by.actor.name) : h("i.clip", claimed),
    isProven(by) && icon("verified", "Verified"),
    caveats(by),
  );
}

/** The marks of a record that is not simply verified. An endorsement hides none of the others. */
export function caveats(by) {
  const doubt = (text) => h("span.chip.warn", { title: by.reason }, icon("warning"), text);
  return [
    by.verdict !== "VERIFIED" && doubt(DOUBTS[by.verdict] ?? sentence(by.verdict)),
    by.withdrawn && doubt("Withdrawn"),
    by.endorsedBy && h("span.chip", h("span.clip", `Endorsed by ${by.endorsedBy.name}`)),
  ].filter(Boolean);
}

/** `ids` is { itemIds } or { noteIds }. */
export const endorsing = (by, ids) =>
  !(isProven(by) || by.endorsedBy) &&
  asking("Endorse", {
    why: lacks("MAINTAIN"),
    title: "Vouch for this",
    explanation: "Nobody has proven that they wrote it. On your word it counts as verified.",
    write: (send, reason) => send(ENDORSE, { reason, ...ids }),
  });
