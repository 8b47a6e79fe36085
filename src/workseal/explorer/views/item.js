// Why is this stuck, and who said what?

import { ask } from "../api.js";
import { h } from "../dom.js";
import { ATTRIBUTION, author } from "../parts/authors.js";
import { CODE, code } from "../parts/code.js";
import { EVENT, eventRow } from "../parts/events.js";
import { FIELDS, fieldsPanel } from "../parts/fields.js";
import { finder } from "../parts/finder.js";
import { GATES, gateCard } from "../parts/gates.js";
import { INBOX, inbox } from "../parts/inboxes.js";
import { BRIEF, itemRow, itemRows, leftOut, stateIcon } from "../parts/items.js";
import { markdown } from "../parts/markdown.js";
import { NOTE, noteCard } from "../parts/notes.js";
import { notice, obstacles, section } from "../parts/notices.js";
import { protectedState, STATE } from "../parts/task_states.js";
import { plural, sentence, time } from "../parts/words.js";
import { to } from "../route.js";

const COUNTS = "totalCount withheldCount";
const ITEM = `query ($id: ID!, $trust: Trust) {
  item(id: $id, trust: $trust) {
    ${BRIEF} ${FIELDS} ${ATTRIBUTION} ${GATES} ${INBOX} ${STATE} ${CODE}
    summary description createdAt parent { id title }
    QUEUE: obstacles(trigger: START) { code message remedy }
    WORK: obstacles(trigger: COMPLETE) { code message remedy }
    rootCauses(first: 10) { nodes { ${BRIEF} notBefore gates { isOpen } } totalCount }
    children(first: 100) { nodes { ${BRIEF} } ${COUNTS} }
    incoming: dependencies(direction: IN, first: 100) { nodes { kind isMet item: from { ${BRIEF} } } ${COUNTS} }
    outgoing: dependencies(direction: OUT, first: 100) { nodes { kind item: to { ${BRIEF} } } ${COUNTS} }
    notes(includeSuperseded: true, first: 500) { nodes { ${NOTE} } ${COUNTS} }
    history(first: 500) { nodes { ${EVENT} } totalCount }
  }
}`;

// These obstacles are about the reader and not about the item, so they are not shown.
const PERSONAL = ["NOT_HOLDER", "ALREADY_CLAIMED", "AT_CAPACITY", "FORBIDDEN", "UNVERIFIED"];

export async function* view({ id, params, trust, viewer }) {
  if (!id) {
    yield await finder(params.text?.trim(), trust);
    return;
  }
  const [{ item }, prose] = await Promise.all([ask(ITEM, { id, trust }), markdown()]);
  if (!item) {
    const help = h("p", "Ids match whole. ", h("a.link", { href: to("item") }, "Search instead"));
    yield { body: notice("No such item", help), withheld: 0 };
    return;
  }
  const lists = [item.children, item.incoming, item.outgoing, item.notes, item.inbox];
  const { history } = item;
  const story = h(
    "div.page",
    heading(item),
    stuck(item),
    [item.summary, item.description].filter(Boolean).map(prose),
    code(item),
    item.gates.length > 0 &&
      section(
        "Gates",
        0,
        item.gates.map((gate) => gateCard(gate, viewer)),
      ),
    item.children.totalCount > 0 &&
      section("Children", item.children.totalCount, itemRows(item.children)),
    links(item),
    notes(item.notes, prose, viewer),
    inbox(item.inbox, prose),
    protectedState(item.taskState),
    section(
      "History",
      history.totalCount,
      h(
        "div.rows",
        history.nodes.map((event) => eventRow(event, { hasItem: false })),
        leftOut(history.totalCount - history.nodes.length),
      ),
    ),
  );
  yield {
    title: id,
    tools: [
      h("a.button", { href: to("graph", id) }, "Show in graph"),
      item.children.totalCount > 0 &&
        h("a.button", { href: to("board", null, { under: id }) }, "Show on board"),
    ],
    withheld: lists.reduce((sum, list) => sum + list.withheldCount, 0),
    body: h("div.split.reading", h("div.scrolling", story), fieldsPanel(item)),
  };
}

function heading(item) {
  const { parent } = item;
  return h(
    "div.heading",
    parent && h("a.dim.clip", { href: to("item", parent.id) }, `${parent.title} ›`),
    h("h2", stateIcon(item), h("span", item.title)),
    h("div.top.dim", "Written by", author(item.attribution), time(item.attribution.at)),
  );
}

function stuck(item) {
  if (item.role === "TERMINAL") return null;
  const paused = {
    message: `${item.id} is paused.`,
    remedy: "Resume it once the cause has passed.",
  };
  const found = item.role === "BLOCKED" ? [paused] : item[item.role === "QUEUE" ? "QUEUE" : "WORK"];
  const shown = found.filter((obstacle) => !PERSONAL.includes(obstacle.code));
  const causes = item.rootCauses;
  if (shown.length === 0 && causes.totalCount === 0) return null;
  const title = { QUEUE: "Before it can start", BLOCKED: "Why it is stuck" }[item.role];
  return h(
    "div.stuck",
    shown.length > 0 && section(title ?? "Before it can finish", 0, obstacles(shown)),
    causes.totalCount > 0 &&
      section(
        "Root causes",
        causes.totalCount,
        itemRows(causes, (cause) => [h("span.dim.fixed", need(cause))]),
      ),
  );
}

function need(cause) {
  if (cause.role === "BLOCKED") return "Paused";
  if (new Date(cause.notBefore) > Date.now()) return ["Deferred, ends ", time(cause.notBefore)];
  if (cause.gates.some((gate) => !gate.isOpen)) return "Behind a gate";
  if (cause.claim) return `With ${cause.claim.actor.name}`;
  return cause.role === "REVIEW" ? "Needs a review" : "Ready to take";
}

function links({ incoming, outgoing }) {
  const list = (title, { nodes, totalCount }, tell) => {
    const rows = nodes.map((edge) => itemRow(edge.item, h("span.dim.fixed", tell(edge))));
    return (
      totalCount > 0 &&
      section(title, totalCount, h("div.rows", rows, leftOut(totalCount - nodes.length)))
    );
  };
  const blocking = (edge) => (edge.isMet ? "Blocked this, now met" : "Blocks this");
  return [
    list("Comes from", incoming, (edge) =>
      edge.kind === "BLOCKS" ? blocking(edge) : `${sentence(edge.kind)} this`,
    ),
    list("Leads to", outgoing, (edge) =>
      edge.kind === "BLOCKS" ? "Waits for this" : `This ${sentence(edge.kind).toLowerCase()} it`,
    ),
  ];
}

/** Each current note, with the versions that it replaced folded beneath. */
function notes({ nodes, totalCount }, prose, viewer) {
  const current = nodes.filter((note) => !note.supersededBy);
  const cards = current.map((note) => {
    const isLatest =
      note === current.findLast((each) => each.key === note.key && each.attribution.actor);
    const earlier = nodes.filter((each) => isLatest && each.supersededBy && each.key === note.key);
    const versions = earlier.toReversed().map((each) => noteCard(each, prose));
    const summary = h("summary.dim", plural(earlier.length, "earlier version"));
    return noteCard(note, prose, viewer, earlier.length > 0 && h("details", summary, versions));
  });
  return (
    totalCount > 0 && section("Notes", current.length, cards, leftOut(totalCount - nodes.length))
  );
}
