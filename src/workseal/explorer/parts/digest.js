// What happened since the reader last looked.

import { h } from "../dom.js";
import { to } from "../route.js";
import { storageKey } from "../session.js";
import { spent } from "./attempts.js";
import { ATTRIBUTION, author } from "./authors.js";
import { choice } from "./filters.js";
import { BRIEF, itemRow, leftOut } from "./items.js";
import { section } from "./notices.js";
import { plural, sentence, short, time } from "./words.js";

const PARTS = {
  landed: "Landed",
  finished: "Done without a commit",
  returned: "Came back",
  learnt: "Learnt",
};
const ENTRY = `kind text isCut reason noteId ${ATTRIBUTION} item { ${BRIEF} } submission { mergeCommit }`;
const EACH = Object.keys(PARTS).map(
  (name) => `${name} { nodes { ...entry } totalCount withheldCount }`,
);
export const DIGEST = `query ($since: DateTime, $trust: Trust) {
  digest(since: $since, first: 12, trust: $trust) {
    since ${EACH.join(" ")} spending { costUsd inputTokens outputTokens attempts unpricedAttempts }
  }
} fragment entry on DigestEntry { ${ENTRY} }`;

const HOURS = { 12: "12 hours", 24: "24 hours", 168: "7 days" };
const HOUR_MS = 3_600_000;
const SAME_VISIT_MS = HOUR_MS / 2;
const REASONS = {
  CHECKS_FAILED: "Its checks failed",
  CHANGES_REQUESTED: "Changes requested",
  CONFLICT: "It conflicts with the target",
  FAILED_ON_TARGET: "It failed once merged",
  NOTHING_TO_LAND: "It changes nothing",
};

/** When the last visit ended, or null before the second. Half an hour away ends a visit. */
function lastVisit() {
  const key = storageKey("visit");
  const { ended, seen } = JSON.parse(localStorage.getItem(key)) ?? {};
  const last = (Date.now() - seen > SAME_VISIT_MS ? seen : ended) ?? null;
  // A page that is left open, with nobody at it, is no visit.
  if (document.hasFocus())
    localStorage.setItem(key, JSON.stringify({ ended: last, seen: Date.now() }));
  return last;
}

export function digestStart(hours) {
  const [visit, ago] = [lastVisit(), (count) => Date.now() - count * HOUR_MS];
  return new Date(
    Object.hasOwn(HOURS, hours ?? "") ? ago(hours) : (visit ?? ago(12)),
  ).toISOString();
}

export const withheldFrom = (digest) =>
  Object.keys(PARTS).reduce((sum, name) => sum + digest[name].withheldCount, 0);

export function digestOf(digest) {
  const parts = Object.entries(PARTS).filter(([name]) => digest[name].totalCount > 0);
  const { spending } = digest;
  const cost =
    spending.attempts > 0 && ` ${plural(spending.attempts, "attempt")}: ${spent(spending)}.`;
  return [
    section(
      "What happened",
      0,
      h(
        "div.top",
        h(
          "p.dim.title",
          "Since ",
          time(digest.since),
          ".",
          cost,
          parts.length === 0 && " Nothing landed or came back.",
        ),
        choice("hours", "Last visit", Object.entries(HOURS)),
      ),
    ),
    parts.map(([name, title]) => {
      const { nodes, totalCount } = digest[name];
      return section(
        title,
        totalCount,
        h("div.rows", nodes.map(entry), leftOut(totalCount - nodes.length)),
      );
    }),
  ];
}

function entry({ kind, item, text, isCut, reason, noteId, attribution: by, submission }) {
  const what = {
    LANDED: h("code.dim", short(submission?.mergeCommit)),
    RETURNED: h("span.dim.fixed", REASONS[reason] ?? "Returned"),
  }[kind] ?? [h("span.dim.fixed", kind !== "FINISHED" && sentence(kind)), author(by)];
  const heading =
    kind === "MEMORY" || !item
      ? h("a.row", { href: to("memory", noteId) }, h("span.id.title", noteId), what, time(by.at))
      : itemRow(item, what, time(by.at));
  return h("div", { key: by.seq }, heading, text && h("p.written.excerpt", text, isCut && "…"));
}
