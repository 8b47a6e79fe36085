// What has each agent tried, how did it end, and what did it cost?

import { ask, PAGE, rows } from "../api.js";
import { h } from "../dom.js";
import { timeline } from "../drawing/timeline.js";
import { ATTEMPT, attemptRow, outcomeOf, spent, toneOf } from "../parts/attempts.js";
import { choice, showMore, shownOf } from "../parts/filters.js";
import { commands, notice, section } from "../parts/notices.js";
import { dollars, number, plural } from "../parts/words.js";

const DRAWN = 500;
const STEP = 30;
const HOURS = { 1: "Last hour", 168: "Last 7 days" };

const ATTEMPTS = `query ($since: DateTime, $first: Int, $after: String, $trust: Trust) {
  list: attempts(since: $since, first: $first, after: $after, trust: $trust) {
    nodes { ${ATTEMPT} } totalCount withheldCount ${PAGE}
  }
}`;
const SPENDING = `{
  spending { costUsd inputTokens outputTokens attempts unpricedAttempts }
  newest: attempts(first: 1, trust: VERIFIED) { nodes { budgetUsd budgetTokens } }
}`;

export async function* view({ params, trust }) {
  const hours = Object.hasOwn(HOURS, params.hours ?? "") ? params.hours : 24;
  const since = new Date(Date.now() - hours * 3_600_000);
  const listed = shownOf("rows", STEP);
  const [list, { spending, newest }] = await Promise.all([
    rows(ATTEMPTS, { since, trust }, Math.max(DRAWN, listed)),
    ask(SPENDING),
  ]);
  const { nodes, totalCount } = list;
  const cut =
    totalCount > nodes.length && h("p.dim", `The newest ${number(nodes.length)} are drawn.`);
  const more = showMore("rows", STEP, { pageInfo: { hasNextPage: totalCount > listed } });
  const how = [
    h("p", "The runner takes ready items to landed code, and its attempts show here."),
    commands("workseal run"),
  ];
  yield {
    tools: choice("hours", "Last 24 hours", Object.entries(HOURS)),
    withheld: { attempt: list.withheldCount },
    body:
      nodes.length === 0
        ? notice("No attempts in this time", how)
        : h(
            "div.scrolling",
            h(
              "div.page.broad",
              section("Spent in 24 hours", 0, budget(spending, newest.nodes[0] ?? {})),
              section("Timeline", 0, timeline(nodes), outcomes(nodes), cut),
              section(
                "Attempts",
                totalCount,
                h(
                  "div.rows",
                  nodes.slice(0, listed).map((each) => attemptRow(each)),
                ),
                more,
              ),
            ),
          ),
  };
}

/** The budget is the one that the newest attempt was begun under. */
function budget(spending, { budgetUsd, budgetTokens }) {
  const tokens = spending.inputTokens + spending.outputTokens;
  const meter = (value, max, words) =>
    h("label.budget", h("meter", { value, max, high: 0.8 * max, optimum: 0 }), h("span", words));
  return [
    h("p.dim", `${plural(spending.attempts, "attempt")}: ${spent(spending)}.`),
    budgetUsd > 0 &&
      spending.unpricedAttempts < spending.attempts &&
      meter(spending.costUsd, budgetUsd, `${dollars(spending.costUsd)} of ${dollars(budgetUsd)}`),
    budgetTokens > 0 &&
      meter(tokens, budgetTokens, `${number(tokens)} of ${plural(budgetTokens, "token")}`),
  ];
}

function outcomes(attempts) {
  const chips = [...Map.groupBy(attempts, outcomeOf)].map(([name, own]) =>
    h("span.chip", { class: toneOf(own[0]) }, `${name} ${number(own.length)}`),
  );
  return h("div.top.legend", chips);
}
