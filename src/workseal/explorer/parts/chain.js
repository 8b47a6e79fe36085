// An item's chain from its author to its landing: who vouches for each step, and which are to come.

import { h } from "../dom.js";
import { ATTRIBUTION, author } from "./authors.js";
import { section } from "./notices.js";
import { short, time } from "./words.js";

export const CHAIN = `needsCommit workers { name }
  submission { landing { target ${ATTRIBUTION} } obstacles { code } }`;

export function chain(item) {
  const { submission: made, waiver } = item;
  if (!(made || waiver || item.needsCommit || item.workers.length > 0)) return null;
  const decisions = made?.decisions ?? item.decisions;
  const steps = [
    step("Written", item.attribution),
    item.workers.length > 0 &&
      h(
        "li.good",
        h("b", "Worked on"),
        h("span", `by ${item.workers.map(({ name }) => name).join(", ")}`),
      ),
    waiver && step("Commit waived", waiver.attribution, "warn"),
    made && step(["Submitted ", h("code", short(made.commit))], made.attribution),
    made?.checks.map(({ name, passed, attribution }) =>
      step(`${name} ${passed ? "passed" : "failed"}`, attribution, passed ? "good" : "bad"),
    ),
    decisions.map(({ verdict, attribution }) =>
      verdict === "APPROVE"
        ? step("Approved", attribution)
        : step("Changes requested", attribution, "bad"),
    ),
    made?.state === "LANDED" &&
      step(["Landed as ", h("code", short(made.mergeCommit))], made.landing?.attribution),
    item.role !== "TERMINAL" && toCome(item).map((text) => h("li.dim", text)),
  ];
  return section("From author to landing", 0, h("ol.chain", steps));
}

const step = (what, by, tone = "good") =>
  h(
    "li",
    { class: by?.withdrawn ? "warn" : tone },
    h("b", what),
    by && ["by", author(by), time(by.at)],
  );

function toCome({ submission: made, needsCommit }) {
  if (made?.state !== "OPEN")
    return needsCommit && made?.state !== "LANDED" ? ["A commit is to come"] : [];
  const codes = made.obstacles.map((obstacle) => obstacle.code);
  return [
    ...made.missingChecks.map((name) => `${name} has yet to pass`),
    codes.includes("APPROVAL_MISSING") && "A review is to come",
    codes.includes("PERSON_REQUIRED") && "A person must approve it",
    "The landing is to come",
  ].filter(Boolean);
}
