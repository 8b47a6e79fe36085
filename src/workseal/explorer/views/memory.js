// What has the fleet learnt?

import { ask, PAGE, rows } from "../api.js";
import { h } from "../dom.js";
import { lacks } from "../parts/access.js";
import { WRITTEN } from "../parts/approvals.js";
import { commandButton } from "../parts/buttons.js";
import { choice, field, showMore, shownOf } from "../parts/filters.js";
import { BRIEF, itemRow } from "../parts/items.js";
import { markdown } from "../parts/markdown.js";
import { MEMORY, memoryCard, openRemember } from "../parts/memories.js";
import { noteCard } from "../parts/notes.js";
import { notice, section } from "../parts/notices.js";
import { to } from "../route.js";

const STEP = 50;
const LIST = `query ($retired: Boolean, $waiting: Boolean, $first: Int, $after: String, $trust: Trust) {
  list: memories(
    includeRetired: $retired, awaitingApproval: $waiting, first: $first, after: $after, trust: $trust
  ) { nodes { ${MEMORY} } totalCount withheldCount ${PAGE} }
}`;
const RECALL = `query ($text: String!, $trust: Trust) {
  recall(text: $text, first: 30, trust: $trust) { memory { ${MEMORY} } note { ${WRITTEN} item { ${BRIEF} } } }
}`;
const ONE = `query ($id: ID!, $trust: Trust) { memory(id: $id, trust: $trust) { ${MEMORY} } }`;
const SHOWN = [
  ["waiting", "Awaiting approval"],
  ["all", "Retired too"],
];

export async function* view({ id, params, trust }) {
  const text = params.text?.trim();
  const remembering = { name: "Remember", key: "r", why: lacks("WORK"), run: openRemember };
  const prose = await markdown();
  yield {
    commands: [remembering],
    tools: id
      ? h("a.button", { href: to("memory") }, "All memories")
      : [
          field("text", "Ask a question", { type: "search", clears: ["show"] }),
          choice("show", "In force", SHOWN, ["text"]),
          commandButton(remembering),
        ],
    ...(await (id
      ? one(id, trust, prose)
      : text
        ? recalled(text, trust, prose)
        : all(params, trust, prose))),
  };
}

const page = (...content) => h("div.scrolling", h("div.page", content));

async function one(id, trust, prose) {
  const { memory } = await ask(ONE, { id, trust });
  return { body: memory ? page(memoryCard(memory, prose)) : notice("No such memory") };
}

async function recalled(text, trust, prose) {
  const cards = (await ask(RECALL, { text, trust })).recall.map(({ memory, note }) =>
    memory
      ? memoryCard(memory, prose)
      : h("div.case", { key: note.id }, itemRow(note.item), noteCard(note, prose)),
  );
  const none = h("p.dim", "No memory or note has any of those words.");
  return { body: page(section("Best answers", 0, cards.length > 0 ? cards : none)) };
}

async function all({ show }, trust, prose) {
  const wanted = { retired: show === "all", waiting: show === "waiting", trust };
  const list = await rows(LIST, wanted, shownOf("rows", STEP));
  const cards = list.nodes.map((memory) => memoryCard(memory, prose));
  const help = h(
    "p",
    "Agents keep lessons here, and briefings bring each to the items that it fits.",
  );
  return {
    withheld: { memory: list.withheldCount },
    body:
      cards.length > 0
        ? page(section("Memories", list.totalCount, cards, showMore("rows", STEP, list)))
        : notice(wanted.waiting ? "None awaits approval" : "No memories yet", help),
  };
}
