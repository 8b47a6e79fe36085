// Where does everything stand? A column for each role.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { choice, field } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { BRIEF, itemCard, STATES } from "../parts/items.js";
import { firstSteps } from "../parts/notices.js";
import { number } from "../parts/words.js";
import { amended, counted, to } from "../route.js";

const COLUMNS = {
  QUEUE: "queue",
  WORK: "work",
  REVIEW: "review",
  BLOCKED: "blocked",
  TERMINAL: "done",
};
const STEP = 30;
const LONGEST = 480;

const CARD = `${BRIEF} type tags`;
const LIST = `query ($filter: ItemFilter, $order: ItemOrder, $first: Int, $trust: Trust) {
  list: items(filter: $filter, order: $order, first: $first, trust: $trust) {
    nodes { ${CARD} } pageInfo { hasNextPage }
  }
}`;
const SEARCH = `query ($text: String!, $filter: ItemFilter, $first: Int, $trust: Trust) {
  list: search(text: $text, filter: $filter, first: $first, trust: $trust) {
    nodes { item { ${CARD} } } pageInfo { hasNextPage } withheldCount
  }
}`;
const COUNT = `query ($filter: ItemFilter, $trust: Trust) {
  list: items(filter: $filter, trust: $trust) { totalCount withheldCount }
}`;
const ACTORS = "{ actors(first: 200) { nodes { name revokedAt } } }";

export async function* view({ params, trust }) {
  const text = params.text?.trim();
  const filter = {
    priorities: /^[0-4]$/.test(params.priority) ? [Number(params.priority)] : null,
    types: params.type ? [params.type] : null,
    tags: params.tag ? [params.tag] : null,
    claimedBy: params.holder,
    under: params.under,
  };
  const asked = Object.keys(COLUMNS).map((role) => ({
    role,
    variables: {
      filter: { ...filter, roles: [role] },
      first: Math.min(LONGEST, counted(params[role]) ?? STEP),
      order: role === "TERMINAL" ? "RECENTLY_UPDATED" : "PRIORITY",
      text,
      trust,
    },
  }));
  const list = async (query, variables) => (await ask(query, variables)).list;
  const isFiltered = text || Object.values(filter).some(Boolean);
  const [lists, totals] = [[], []];
  const frame = (withheld) => {
    const isEmpty = !isFiltered && withheld === 0 && lists.every(({ nodes }) => nodes.length === 0);
    const columns = asked.map((one, n) => column(one, lists[n], totals[n]));
    const body = isEmpty ? firstSteps() : h("div.board", columns);
    return { tools: tools(actors.nodes, params), withheld, body };
  };

  // One after another, since in a large workspace a column that is empty is the slowest to ask for.
  const { actors } = await ask(ACTORS);
  for (const { variables } of asked) {
    lists.push(await list(text ? SEARCH : LIST, variables));
    if (!text && lists[0].nodes.length >= STEP) yield frame();
  }
  if (text) {
    yield frame(lists.reduce((sum, each) => sum + each.withheldCount, 0));
    return;
  }
  yield frame();
  const counting = asked.map(async ({ variables }, n) => {
    if (lists[n].pageInfo.hasNextPage) totals[n] = (await list(COUNT, variables)).totalCount;
  });
  const [all] = await Promise.all([list(COUNT, { filter, trust }), ...counting]);
  yield frame(all.withheldCount);
}

function tools(actors, params) {
  const holders = actors.filter((actor) => !actor.revokedAt).map(({ name }) => [name, name]);
  return [
    field("text", "Search", { type: "search" }),
    choice(
      "priority",
      "Any priority",
      ["0", "1", "2", "3", "4"].map((n) => [n, `P${n}`]),
    ),
    choice("holder", "Any holder", holders),
    field("type", "Type", { class: "short" }),
    field("tag", "Tag", { class: "short" }),
    params.under && h("a.chip", { href: amended({ under: null }) }, `Under ${params.under} ×`),
  ];
}

function column({ role, variables: { first } }, list, total) {
  const { nodes = [], pageInfo } = list ?? {};
  // A search may find an item twice: by its own text and by a note's.
  const items = new Map(nodes.map((node) => node.item ?? node).map((item) => [item.id, item]));
  const name = role === "TERMINAL" ? "Finished" : STATES[COLUMNS[role]];
  const hasMore = pageInfo?.hasNextPage;
  const count = total === undefined ? `${items.size}${hasMore ? "+" : ""}` : number(total);
  const more =
    first < LONGEST
      ? h("a.more", { href: amended({ [role]: first + STEP }) }, "Show more")
      : h("p.more", "Search or filter to see the rest.");
  return h(
    "section.column",
    { "aria-label": name, class: items.size === 0 && "vacant" },
    h("h2", icon(COLUMNS[role]), name, h("span.count", list ? count : "…")),
    h("div.cards", [...items.values()].map(card), hasMore && more),
  );
}

function card(item) {
  const labels = [item.type, ...item.tags].filter(Boolean).slice(0, 3);
  return h(
    "a.card",
    { href: to("item", item.id), "data-key": item.id },
    itemCard(item),
    h(
      "div.labels.clip",
      h("b", { class: item.priority < 2 && "urgent" }, `P${item.priority}`),
      labels.map((label) => h("span", label)),
    ),
  );
}
