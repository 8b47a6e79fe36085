// What needs me, and what has happened since I last looked?

import { ask, PAGE, rows } from "../api.js";
import { h } from "../dom.js";
import { WRITTEN } from "../parts/approvals.js";
import { DIGEST, digestOf, digestStart, withheldFrom } from "../parts/digest.js";
import { showMore, shownOf } from "../parts/filters.js";
import { markdown } from "../parts/markdown.js";
import { MEMORY } from "../parts/memories.js";
import { NEED, needCard } from "../parts/needs.js";
import { firstSteps, section } from "../parts/notices.js";
import { inReview, reviewRows } from "../parts/reviews.js";

const STEP = 25;
const NEEDS = `query ($first: Int, $after: String, $trust: Trust) {
  list: needs(first: $first, after: $after, trust: $trust) { nodes { ${NEED} } totalCount withheldCount ${PAGE} }
}`;
const ANY = "{ items(first: 1, trust: ANY) { nodes { id } } }";
const NOTE = `query ($id: ID!, $trust: Trust) { record: note(id: $id, trust: $trust) { ${WRITTEN} } }`;
const ONE_MEMORY = `query ($id: ID!, $trust: Trust) { record: memory(id: $id, trust: $trust) { ${MEMORY} } }`;

export async function* view({ params, trust }) {
  const [needs, reviewed, any, prose] = await Promise.all([
    rows(NEEDS, { trust }, shownOf("needs", STEP)),
    inReview(trust),
    ask(ANY),
    markdown(),
  ]);
  if (any.items.nodes.length + needs.totalCount === 0) {
    yield { body: firstSteps() };
    return;
  }
  const written = await writtenIn(needs.nodes, trust);
  const cards = needs.nodes.map((need) => needCard(need, written, prose));
  const calm = h(
    "p.dim",
    "Nothing. Questions, approvals, conflicts and items out of attempts will show here.",
  );
  const frame = (digest) => ({
    withheld: {
      record: needs.withheldCount + reviewed.withheldCount + (digest ? withheldFrom(digest) : 0),
    },
    body: h(
      "div.scrolling",
      h(
        "div.page",
        section(
          "Waiting for you",
          needs.totalCount,
          cards,
          cards.length === 0 && calm,
          showMore("needs", STEP, needs),
        ),
        reviewRows(reviewed),
        digest && digestOf(digest),
      ),
    ),
  });
  yield frame();
  yield frame((await ask(DIGEST, { since: digestStart(params.hours), trust })).digest);
}

/** The notes and the memories that await approval, by id. One may have gone meanwhile. */
async function writtenIn(needs, trust) {
  const reading = needs
    .filter((need) => need.noteId ?? need.memoryId)
    .map(({ noteId, memoryId }) =>
      ask(noteId ? NOTE : ONE_MEMORY, { id: noteId ?? memoryId, trust }),
    );
  const records = (await Promise.allSettled(reading))
    .map(({ value }) => value?.record)
    .filter(Boolean);
  return new Map(records.map((record) => [record.id, record]));
}
