// Where does everything stand? A column for each role.

import { ask, PAGE, rows } from "../api.js";
import { h } from "../dom.js";
import { PRIORITIES } from "../parts/editing.js";
import { choice, field, showMore, shownOf } from "../parts/filters.js";
import { icon } from "../parts/icons.js";
import { distinctItems } from "../parts/item_field.js";
import { BRIEF, itemCard, ONLY, STATES } from "../parts/items.js";
import { openMoves } from "../parts/moves.js";
import { firstSteps } from "../parts/notices.js";
import { number } from "../parts/words.js";
import { amended, to } from "../route.js";

const COLUMNS = {
  QUEUE: "queue",
  WORK: "work",
  REVIEW: "review",
  BLOCKED: "blocked",
  TERMINAL: "done",
};
const STEP = 30;
const MOST_VALUES = 200;
const DRAGGED = "application/x-workseal-item";

const CARD = `${BRIEF} type tags`;
const ACTORS = "{ actors(first: 200) { nodes { name revokedAt } } }";
const TOTALS = `query ($filter: ItemFilter, $ids: [ID!], $trust: Trust) {
  ready(filter: $filter, first: 0, trust: $trust) { totalCount }
  blocked(filter: $filter, first: 0, trust: $trust) { totalCount }
  heldBack: blocked(filter: {ids: $ids}, first: 500, trust: $trust) { nodes { id } }
  types: itemCounts(by: [TYPE], trust: $trust) { keys count }
  tags: itemCounts(by: [TAG], trust: $trust) { keys count }
}`;

let known = {}; // The last answer to TOTALS, which is slow, shown until a new one comes.

/** A query of the list that the address asks for: a search, what is ready or blocked, or all. */
function listing({ text, only }, selection) {
  const [declared, call] = text
    ? [", $text: String!", "search(text: $text, countItems: true,"]
    : only
      ? ["", `${only}(`]
      : [", $order: ItemOrder", "items(order: $order,"];
  return `query ($filter: ItemFilter, $first: Int, $after: String, $trust: Trust ${declared}) {
    list: ${call} filter: $filter, first: $first, after: $after, trust: $trust) { ${selection} }
  }`;
}

export async function* view({ params, trust }) {
  const wanted = {
    text: params.text?.trim(),
    only: ONLY.find(([name]) => name === params.only)?.[0],
  };
  const filter = {
    priorities: /^[0-4]$/.test(params.priority) ? [Number(params.priority)] : null,
    types: params.type ? [params.type] : null,
    tags: params.tag ? [params.tag] : null,
    claimedBy: params.holder,
    under: params.under,
  };
  const roles = Object.keys(COLUMNS);
  const of = (role) => ({
    filter: { ...filter, roles: role && [role] },
    order: role === "TERMINAL" ? "RECENTLY_UPDATED" : "PRIORITY",
    text: wanted.text,
    trust,
  });
  const isFiltered = [...Object.values(wanted), ...Object.values(filter)].some(Boolean);
  const [lists, totals] = [{}, {}];
  const frame = (withheld) => {
    const isEmpty = roles.every((role) => lists[role]?.nodes.length === 0);
    const columns = roles.map((role) => column(role, lists[role], totals[role]));
    const none =
      isEmpty &&
      h("p.hint.dim", "No item matches. ", h("a.link", { href: to("board") }, "Show all"));
    return {
      tools: tools(actors.nodes, params, withheld !== undefined),
      withheld: withheld === undefined ? undefined : { item: withheld },
      body:
        isEmpty && !isFiltered && withheld === 0
          ? firstSteps()
          : [isFiltered && none, h("div.board", columns)],
    };
  };

  // One after another, since in a large workspace a column that is empty is the slowest to ask for.
  const { actors } = await ask(ACTORS);
  const cards = listing(wanted, `nodes { ${wanted.text ? `item { ${CARD} }` : CARD} } ${PAGE}`);
  for (const role of roles) {
    const list = await rows(cards, of(role), shownOf(role, STEP));
    lists[role] = { ...list, nodes: wanted.text ? distinctItems(list.nodes) : list.nodes };
    if (lists.QUEUE.pageInfo.hasNextPage || role === "TERMINAL") yield frame();
  }
  const count = async (role, name) =>
    (await ask(listing(wanted, name), { ...of(role), first: 0 })).list[name];
  const ids = lists.QUEUE.nodes.slice(0, 500).map((item) => item.id);
  const [withheld, answer] = await Promise.all([
    count(null, "withheldCount"),
    ask(TOTALS, { filter, ids, trust }),
    ...roles.map(async (role) => {
      if (lists[role].pageInfo.hasNextPage) totals[role] = await count(role, "totalCount");
    }),
  ]);
  known = { ...answer, heldBack: new Set(answer.heldBack.nodes.map((item) => item.id)) };
  yield frame(withheld);
}

function tools(actors, params, isCounted) {
  const holders = actors.filter((actor) => !actor.revokedAt).map(({ name }) => [name, name]);
  const values = (groups = []) =>
    groups
      .filter(({ keys: [key] }) => key !== null)
      .slice(0, MOST_VALUES)
      .map(({ keys: [key], count }) => [key, `${key} (${number(count)})`]);
  const only = ONLY.map(([name, label]) => {
    const isChosen = params.only === name;
    const href = amended({ only: isChosen ? null : name, text: null });
    const count = isCounted ? number(known[name].totalCount) : "…";
    return h("a", { href, "aria-current": String(isChosen) }, `${label} `, h("span.count", count));
  });
  return [
    field("text", "Search", { type: "search", clears: ["only"] }),
    h("div.switch", only),
    choice("priority", "Any priority", PRIORITIES),
    choice("holder", "Any holder", holders),
    choice("type", "Any type", values(known.types)),
    choice("tag", "Any tag", values(known.tags)),
    params.under && h("a.chip", { href: amended({ under: null }) }, `Under ${params.under} ×`),
  ];
}

function column(role, list, total) {
  const items = list?.nodes ?? [];
  const name = role === "TERMINAL" ? "Finished" : STATES[COLUMNS[role]];
  const count = !list || list.pageInfo.hasNextPage ? total : items.length;
  const ondragover = (event) =>
    event.dataTransfer.types.includes(DRAGGED) && event.preventDefault();
  function ondrop(event) {
    event.preventDefault();
    const id = event.dataTransfer.getData(DRAGGED);
    if (id && !items.some((item) => item.id === id)) openMoves(id, role);
  }
  return h(
    "section.column",
    { "aria-label": name, class: items.length === 0 && "vacant", ondragover, ondrop },
    h("h2", icon(COLUMNS[role]), name, h("span.count", count === undefined ? "…" : number(count))),
    h("div.cards", items.map(card), list && showMore(role, STEP, list)),
  );
}

function card(item) {
  const { id } = item;
  const labels = [item.type, ...item.tags].filter(Boolean).slice(0, 3);
  const ondragstart = ({ dataTransfer }) => dataTransfer.setData(DRAGGED, id);
  function onkeydown(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!(by || event.key === "s") || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (by) cardBeside(event.currentTarget, by)?.focus();
    else openMoves(id);
  }
  const moving = {
    type: "button",
    title: "Move… (s)",
    "aria-label": `Move ${id}`,
    onclick: () => openMoves(id),
  };
  return h(
    "div.slot",
    { key: id },
    h(
      "a.card",
      { href: to("item", id), ondragstart, onkeydown },
      itemCard({ ...item, isHeldBack: known.heldBack?.has(id) }),
      h(
        "div.labels.clip",
        h("b", { class: item.priority < 2 && "urgent" }, `P${item.priority}`),
        labels.map((label) => h("span", label)),
      ),
    ),
    h("button.quiet", moving, icon("move")),
  );
}

/** The card at the same place in the next or the previous column that has any. */
function cardBeside(own, by) {
  const columns = [...document.querySelectorAll(".column:not(.vacant)")].map((each) => [
    ...each.querySelectorAll("a.card"),
  ]);
  const n = columns.findIndex((cards) => cards.includes(own));
  const beside = columns[n + by];
  return beside?.[columns[n].indexOf(own)] ?? beside?.at(-1);
}
