// Why is this stuck, and who said what?

import { ask } from "../api.js";
import { h } from "../dom.js";
import { ATTEMPT, attemptRow } from "../parts/attempts.js";
import { ATTRIBUTION, author, endorsing } from "../parts/authors.js";
import { commandButton } from "../parts/buttons.js";
import { CHAIN, chain } from "../parts/chain.js";
import { CODE, code } from "../parts/code.js";
import { EDITABLE } from "../parts/editing.js";
import { EVENT, eventRow } from "../parts/events.js";
import { FIELDS, fieldsPanel } from "../parts/fields.js";
import { finder } from "../parts/finder.js";
import { GATES, gateCard } from "../parts/gates.js";
import { INBOX, inbox } from "../parts/inboxes.js";
import { itemCommands } from "../parts/item_commands.js";
import { BRIEF, itemRows, itemTitle, leftOut, stateIcon, TITLE } from "../parts/items.js";
import { LINKS, links } from "../parts/links.js";
import { markdown } from "../parts/markdown.js";
import { answering } from "../parts/needs.js";
import { NOTES, notes } from "../parts/notes.js";
import { notice, obstacles, section } from "../parts/notices.js";
import { DECIDING, decision } from "../parts/reviews.js";
import { protectedState, STATE } from "../parts/task_states.js";
import { number, time } from "../parts/words.js";
import { to } from "../route.js";

const ITEM = `query ($id: ID!, $trust: Trust) {
  workspace { seq }
  item(id: $id, trust: $trust) {
    ${BRIEF} ${EDITABLE} ${FIELDS} ${ATTRIBUTION} ${GATES} ${INBOX} ${STATE} ${CODE} ${CHAIN}
    ${DECIDING} ${LINKS} ${NOTES} summary parent { ${TITLE} } lastMove { detail ${ATTRIBUTION} }
    QUEUE: obstacles(trigger: START) { code message remedy }
    WORK: obstacles(trigger: COMPLETE) { code message remedy }
    rootCauses(first: 10) { nodes { ${BRIEF} notBefore gates { isOpen } } totalCount }
    wouldFree(first: 20) { nodes { ${BRIEF} } totalCount }
    children(first: 100) { nodes { ${BRIEF} } totalCount withheldCount }
    attempts(first: 20) { nodes { ${ATTEMPT} } totalCount }
    history(order: NEWEST, first: 100) { nodes { ${EVENT} } totalCount }
  }
}`;

// These obstacles are about the reader and not about the item, so they are not shown.
const PERSONAL = ["NOT_HOLDER", "ALREADY_CLAIMED", "AT_CAPACITY", "FORBIDDEN", "UNVERIFIED"];

export async function* view({ id, params, trust }) {
  if (!id) {
    yield* finder(params.text?.trim(), trust);
    return;
  }
  const [{ item, workspace }, prose] = await Promise.all([ask(ITEM, { id, trust }), markdown()]);
  if (!item) {
    const help = h("p", "Ids match whole. ", h("a.link", { href: to("item") }, "Search instead"));
    yield { body: notice("No such item", help) };
    return;
  }
  const listed = (title, page) =>
    page.totalCount > 0 && section(title, page.totalCount, itemRows(page));
  const story = h(
    "div.page",
    heading(item),
    stuck(item),
    [item.summary, item.description].map((text) => text && prose(text)),
    code(item, item.role === "REVIEW" && decision(item)),
    chain(item),
    item.gates.length > 0 && section("Gates", 0, item.gates.map(gateCard)),
    listed("Children", item.children),
    links(item),
    listed("Finishing it would free", item.wouldFree),
    notes(item, prose, workspace.seq),
    inbox(item.inbox, prose),
    protectedState(item.taskState),
    attempts(item.attempts),
    history(item),
  );
  const commands = itemCommands(item);
  const { move, edit, graph, ...others } = commands;
  yield {
    title: id,
    commands: Object.values(commands),
    tools: [
      [move, edit, graph].map((command) => commandButton(command)),
      item.children.totalCount > 0 &&
        h("a.button", { href: to("board", null, { under: id }) }, "Show on board"),
    ],
    withheld: {
      note: item.notes.withheldCount + item.inbox.withheldCount,
      item: item.children.withheldCount,
      link: item.incoming.withheldCount + item.outgoing.withheldCount,
    },
    body: h(
      "div.split.reading",
      h("div.scrolling", story),
      fieldsPanel(item, Object.values(others)),
    ),
  };
}

function heading(item) {
  const { parent, attribution: by } = item;
  return h(
    "div.heading",
    parent && h("a.top.dim.parent", { href: to("item", parent.id) }, itemTitle(parent), "›"),
    h("h2", stateIcon(item), h("span", item.title)),
    h("div.top.dim", "Written by", author(by), time(by.at), endorsing(by, { itemIds: [item.id] })),
  );
}

function stuck(item) {
  if (item.role === "TERMINAL") return null;
  if (item.role === "BLOCKED") return paused(item);
  const found = item[item.role === "QUEUE" ? "QUEUE" : "WORK"];
  const shown = found.filter((obstacle) => !PERSONAL.includes(obstacle.code));
  const causes = item.rootCauses;
  if (shown.length === 0 && causes.totalCount === 0) return null;
  const title = item.role === "QUEUE" ? "Before it can start" : "Before it can finish";
  return h(
    "div.stuck",
    shown.length > 0 && section(title, 0, obstacles(shown)),
    causes.totalCount > 0 &&
      section(
        "Root causes",
        causes.totalCount,
        itemRows(causes, (cause) => [h("span.dim.fixed", need(cause))]),
      ),
  );
}

function paused(item) {
  const { attribution: by, detail } = item.lastMove ?? {};
  return h(
    "div.stuck",
    section("Why it is stuck", 0, h("div.top", "Paused", by && ["by", author(by), time(by.at)])),
    detail?.summary && h("p.written", detail.summary),
    answering(item, detail?.pausedFor),
  );
}

function need(cause) {
  if (cause.role === "BLOCKED") return "Paused";
  if (new Date(cause.notBefore) > Date.now()) return ["Deferred, ends ", time(cause.notBefore)];
  if (cause.gates.some((gate) => !gate.isOpen)) return "Behind a gate";
  if (cause.claim) return `With ${cause.claim.actor.name}`;
  return cause.role === "REVIEW" ? "Needs a review" : "Ready to take";
}

function attempts({ nodes, totalCount }) {
  const rows = nodes.map((attempt) => attemptRow(attempt, { hasItem: false }));
  return (
    totalCount > 0 &&
    section("Attempts", totalCount, h("div.rows", rows, leftOut(totalCount - nodes.length)))
  );
}

function history({ id, history: { nodes, totalCount } }) {
  const earlier = totalCount - nodes.length;
  const rest = h(
    "a.row.dim",
    { href: to("log", null, { item: id }) },
    `${number(earlier)} earlier, in the log`,
  );
  const rows = nodes.toReversed().map((event) => eventRow(event, { hasItem: false }));
  return section("History", totalCount, h("div.rows", earlier > 0 && rest, rows));
}
