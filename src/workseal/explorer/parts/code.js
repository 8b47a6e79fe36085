// An item's latest commit, and what hosts and reviewers said of its work.

import { h } from "../dom.js";
import { ATTRIBUTION, author } from "./authors.js";
import { diffOf } from "./diffs.js";
import { section, withCode } from "./notices.js";
import { number, plural, sentence, short, time } from "./words.js";

const DECISION = `id verdict commit message ${ATTRIBUTION}`;
export const CODE = `waiver { id why ${ATTRIBUTION} } decisions { ${DECISION} }
  submission {
    id commit state mergeCommit files fileCount diff concerns missingChecks ${ATTRIBUTION}
    returnReason returnDetail conflictFiles decisions { ${DECISION} }
    checks {
      id name passed totalTests failedCount skippedCount failedTests output sandboxed ${ATTRIBUTION}
    }
  }`;

const STATES = {
  OPEN: ["key", "Submitted"],
  RETURNED: ["bad", "Returned"],
  LANDED: ["good", "Landed"],
  VOID: [null, "Void"],
};

/** `below` goes at its end. */
export function code({ submission, decisions, waiver }, below) {
  const cards = [
    waiver && card(waiver, [chip("warn", "No commit needed")], h("p.written", waiver.why)),
    submission && submissionCard(submission),
    submission?.checks.map(checkCard),
    submission?.decisions.map(decisionCard),
    decisions.filter((decision) => !decision.commit).map(decisionCard),
    below,
  ]
    .flat()
    .filter(Boolean);
  return cards.length > 0 && section(submission || waiver ? "Code" : "Decisions", 0, cards);
}

function submissionCard(submission) {
  const { commit, mergeCommit, concerns, missingChecks, returnReason, returnDetail } = submission;
  const { files, fileCount, diff } = submission;
  const more = fileCount > files.length && `and ${number(fileCount - files.length)} more`;
  return card(
    submission,
    [chip(...STATES[submission.state]), hash(commit), mergeCommit && ["as", hash(mergeCommit)]],
    returnReason && h("p.written", sentence(returnReason), returnDetail && `: ${returnDetail}`),
    names(submission.conflictFiles),
    missingChecks.length > 0 && h("p.dim", `Not yet passed: ${missingChecks.join(", ")}.`),
    concerns.length > 0 &&
      h(
        "div.needed",
        h("b", "For a person to approve"),
        concerns.map((concern) => h("p.written", withCode(concern))),
      ),
    files.length > 0 && folded(`${plural(fileCount, "file")} changed`, names(files, more)),
    diff && diffOf(diff),
  );
}

function checkCard(check) {
  const counts = [
    check.totalTests !== null && plural(check.totalTests, "test"),
    check.failedCount > 0 && `${number(check.failedCount)} failed`,
    check.skippedCount > 0 && `${number(check.skippedCount)} skipped`,
  ];
  return card(
    check,
    [
      check.passed ? chip("good", "Passed") : chip("bad", "Failed"),
      h("b", check.name),
      h("span.dim", counts.filter(Boolean).join(", ")),
      check.sandboxed === false && chip("warn", "No sandbox"),
    ],
    names(check.failedTests),
    check.output && folded("Output", h("pre", { tabindex: 0 }, check.output)),
  );
}

function decisionCard(decision) {
  const approves = decision.verdict === "APPROVE";
  const verdict = approves ? chip("good", "Approved") : chip("bad", "Changes requested");
  return card(decision, verdict, h("p.written", decision.message));
}

function card({ id, attribution }, heading, ...body) {
  const top = h("div.top", heading, h("span.dim", "by"), author(attribution), time(attribution.at));
  return h("article.note", { key: id }, top, body);
}

const chip = (tone, text) => h("span.chip", { class: tone }, text);
const hash = (commit) => h("code", { title: commit }, short(commit));
const folded = (title, content) => h("details", h("summary.dim", title), content);

function names(list, more) {
  const lines = list.map((name) => h("div", name));
  return list.length > 0 && h("pre", { tabindex: 0 }, lines, more && h("div.dim", more));
}
