// Attempts: how each ended, and what it cost.

import { h } from "../dom.js";
import { to } from "../route.js";
import { caveats } from "./authors.js";
import { compact, dollars, duration, plural, sentence, time } from "./words.js";

export const ATTEMPT = `id itemId role number outcome startedAt endedAt detail model costUsd
  inputTokens outputTokens agent { name } attribution { verdict withdrawn }`;

const TONES = {
  plain: ["SUBMITTED"], // Its checks and its review may yet send it back.
  good: ["COMPLETED", "PLANNED", "APPROVED"],
  warn: ["CHANGES_REQUESTED", "ASKED", "PAUSED", "RATE_LIMITED", "OVER_BUDGET", "STOPPED"],
};

export const toneOf = ({ outcome }) =>
  outcome ? (Object.keys(TONES).find((tone) => TONES[tone].includes(outcome)) ?? "bad") : "key";

export const outcomeOf = ({ outcome }) => (outcome ? sentence(outcome) : "Running");

export const endOf = ({ endedAt }) => (endedAt ? new Date(endedAt).getTime() : Date.now());

/** An attempt's cost or a period's. What a program didn't price is never shown as free. */
export function spent({ costUsd, inputTokens, outputTokens, attempts, unpricedAttempts }) {
  const tokens = inputTokens + outputTokens;
  const isPriced = costUsd !== null && !(attempts > 0 && unpricedAttempts === attempts);
  const parts = [
    isPriced ? dollars(costUsd) : "no cost reported",
    tokens > 0 && `${compact(tokens)} tokens`,
    isPriced &&
      unpricedAttempts > 0 &&
      `${plural(unpricedAttempts, "attempt")} with no cost reported`,
  ];
  return parts.filter(Boolean).join(", ");
}

export function attemptRow(attempt, { hasItem = true } = {}) {
  const { itemId, detail } = attempt;
  const what = `${attempt.role === "WORKER" ? "Attempt" : "Review"} ${attempt.number}`;
  const length = duration(endOf(attempt) - new Date(attempt.startedAt));
  return h(
    "div",
    { key: attempt.id },
    h(
      hasItem ? "a.row.attempt" : "div.row.attempt",
      { href: hasItem && to("item", itemId) },
      h("span.chip", { class: toneOf(attempt) }, outcomeOf(attempt)),
      hasItem && h("span.id.clip", itemId),
      h("span.title.clip", what, h("span.dim", ` by ${attempt.agent?.name ?? "an agent"}`)),
      caveats(attempt.attribution),
      h("span.dim.fixed", { title: attempt.model }, `${length}, ${spent(attempt)}`),
      time(attempt.startedAt),
    ),
    detail && h("p.written.excerpt", detail),
  );
}
