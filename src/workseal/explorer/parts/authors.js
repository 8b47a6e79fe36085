// Who wrote something, and how far that is proven.

import { h } from "../dom.js";
import { icon } from "./icons.js";
import { sentence } from "./words.js";

export const ATTRIBUTION = `attribution {
  verdict reason claimedName withdrawn at seq actor { name } endorsedBy { name }
}`;

const DOUBTS = { ABSENT: "Unsigned", REJECTED: "Bad proof", UNAVAILABLE: "Key unavailable" };

/** A name that is only claimed is set apart, so that it can't pass for a proven one. */
export function author(by) {
  const claimed = by.claimedName ? ["claims to be “", h("bdi", by.claimedName), "”"] : "nameless";
  return h(
    "span.author",
    by.actor ? h("b.clip", by.actor.name) : h("i.clip", claimed),
    by.verdict === "VERIFIED" && !by.withdrawn && icon("verified", "Verified"),
    caveat(by),
  );
}

/** A mark for text that is not simply verified. */
export function caveat(by) {
  if (by.endorsedBy) return h("span.chip", `Endorsed by ${by.endorsedBy.name}`);
  if (by.verdict === "VERIFIED" && !by.withdrawn) return null;
  const text = by.withdrawn ? "Withdrawn" : (DOUBTS[by.verdict] ?? sentence(by.verdict));
  return h("span.chip.warn", { title: by.reason }, icon("warning"), text);
}
