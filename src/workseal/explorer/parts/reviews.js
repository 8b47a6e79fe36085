// Deciding on an item in review: its change, beside Approve and Request changes.

import { ask, PAGE, rows } from "../api.js";
import { h, useAnswer } from "../dom.js";
import { current } from "../route.js";
import { session } from "../session.js";
import { isOwnParty, lacks } from "./access.js";
import { Button } from "./buttons.js";
import { CODE, code } from "./code.js";
import { openDialog } from "./dialogs.js";
import { showMore, shownOf } from "./filters.js";
import { Form, reply } from "./forms.js";
import { BRIEF, itemLine, itemRow } from "./items.js";
import { markdown } from "./markdown.js";
import { reasons, section } from "./notices.js";

export const DECIDING = `version workers { id }
  submission { commit state decisions { verdict attribution { actor { id } } } }`;

const STEP = 25;
const IN_REVIEW = `query ($first: Int, $after: String, $trust: Trust) {
  list: items(filter: {roles: [REVIEW]}, order: PRIORITY, first: $first, after: $after, trust: $trust) {
    nodes { ${BRIEF} ${DECIDING} obstacles(trigger: COMPLETE) { code } } totalCount withheldCount ${PAGE}
  }
}`;
// What an item in review waits for, by the first of these that is in its way.
const WAITS = {
  CHECKS_FAILED: "Its checks failed",
  CHECKS_MISSING: "Awaits its checks",
  PERSON_REQUIRED: "Awaits a person",
  APPROVAL_MISSING: "Awaits a review",
  REVIEW_REQUIRED: "Awaits a review",
  NOTES_MISSING: "Awaits a note",
  GATE_CLOSED: "Behind a gate",
  NOT_LANDED: "Awaits its landing",
  NOT_MERGED: "Awaits its merge",
};
const CHANGE = `query ($id: ID!, $trust: Trust) { item(id: $id, trust: $trust) { description ${CODE} } }`;
const REVIEW = `mutation ($id: ID!, $verdict: ReviewVerdict!, $message: String!, $commit: String, $version: Int) {
  reviewItem(id: $id, verdict: $verdict, message: $message, commit: $commit, ifVersion: $version) { id }
}`;

/** The decision names the commit that the reader saw, or else the item's version. */
export function decision(item, close) {
  const open = item.submission?.state === "OPEN" ? item.submission : null;
  const seen = open ? { commit: open.commit } : { version: item.version };
  const isOwn = item.workers.some(isOwnParty);
  const why =
    lacks("WORK") ?? (isOwn ? "You worked on this item, so another must review it." : null);
  const hasApproved = open?.decisions.some(
    ({ verdict, attribution }) =>
      verdict === "APPROVE" && attribution.actor?.id === session.viewer?.id,
  );
  const decide =
    (verdict) =>
    (send, { text }, looked) => {
      const message = text.trim() || verdict !== "APPROVE" ? text : "Approved.";
      return send(REVIEW, { id: item.id, verdict, message, ...looked });
    };
  const choices = [
    { label: "Request changes", why, write: decide("REQUEST_CHANGES") },
    {
      label: "Approve",
      kind: "primary",
      needsNoText: true,
      why: why ?? (hasApproved ? "You have approved this commit." : null),
      write: decide("APPROVE"),
    },
  ];
  return h(
    Form,
    { key: "decision", class: "decision", choices, seen, close, hasNoDefault: true },
    reply("What you found", { required: true }),
  );
}

/** What an item asks for, and its latest commit with the checks. It is read again with `item`. */
export function Change({ item }) {
  const variables = { id: item.id, trust: current().trust };
  const { data, error, keys } = useAnswer(
    async () => ({ ...(await ask(CHANGE, variables)), prose: await markdown() }),
    [item],
  );
  // Approve names the new commit at once, so the last one must not stay beside it.
  const isOutdated = keys?.[0].submission?.commit !== item.submission?.commit;
  if (!data?.item || isOutdated) return error ? reasons(error) : h("p.dim", "Reading…");
  return [
    data.item.description && data.prose(data.item.description),
    code(data.item) || h("p.dim", "It has no commit."),
  ];
}

function openReview(item) {
  const Review = ({ close }) => [
    h("div.top", itemLine(item)),
    h(Change, { item }),
    decision(item, close),
  ];
  openDialog(`Review ${item.id}`, Review, {}, "wide");
}

export const inReview = (trust) => rows(IN_REVIEW, { trust }, shownOf("reviews", STEP));

export function reviewRows(list) {
  const each = list.nodes.map((item) => {
    const waits = Object.keys(WAITS).find((name) =>
      item.obstacles.some(({ code }) => code === name),
    );
    const opening = { run: () => openReview(item), "aria-label": `Review ${item.id}` };
    return h(
      "div.acting",
      { key: item.id },
      itemRow(item, h("span.dim.fixed", WAITS[waits])),
      h(Button, opening, "Review"),
    );
  });
  return (
    each.length > 0 &&
    section("In review", list.totalCount, h("div.rows", each), showMore("reviews", STEP, list))
  );
}
