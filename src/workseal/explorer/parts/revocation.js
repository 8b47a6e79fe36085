// What depends on an actor's writes, drawn and listed, and the buttons that revoke it.

import { ask, PAGE, rows } from "../api.js";
import { h } from "../dom.js";
import { canvas } from "../drawing/canvas.js";
import { dependencies, gather } from "../drawing/neighbourhood.js";
import { amended, counted, to } from "../route.js";
import { session } from "../session.js";
import { lacks } from "./access.js";
import { asking, Button } from "./buttons.js";
import { openEventPicker } from "./event_picker.js";
import { field, showMore, shownOf } from "./filters.js";
import { BRIEF, itemCard, itemRow, stateOf } from "./items.js";
import { briefedRow } from "./memories.js";
import { notice, section } from "./notices.js";
import { number, plural, short } from "./words.js";

const STEP = 100;
const written = (view, id, { key, body }) =>
  h(
    "a.row",
    { href: to(view, id) },
    h("span.id.clip", id),
    key && h("span.chip.key", h("span.clip", key)),
    h("span.title.clip", body),
  );

// For each list: its title, its meaning, the fields of a row, and the row.
const LISTS = {
  affected: ["Affected", "Moved by them, or on their word.", BRIEF, (item) => itemRow(item)],
  downstream: [
    "Downstream",
    "Moved since, and dependent on those.",
    BRIEF,
    (item) => itemRow(item),
  ],
  altered: ["Altered", "Created or edited by them.", BRIEF, (item) => itemRow(item)],
  notes: [
    "Notes",
    "Written or endorsed by them.",
    "itemId key body",
    (note) => written("item", note.itemId, note),
  ],
  memories: [
    "Memories",
    "Kept by them.",
    "id key body",
    (memory) => written("memory", memory.id, memory),
  ],
  briefed: ["Briefed attempts", "Told one of those.", "id itemId landedCommit", briefedRow],
};
const TONES = { affected: "bad", downstream: "warn", altered: "key" };

const impact = (declared, selection) => `query ($id: ID!, $since: Seq!, $trust: Trust ${declared}) {
  impact(actorId: $id, sinceSeq: $since, trust: $trust) { ${selection} }
}`;
const ACTOR =
  "query ($id: ID!) { actor(id: $id) { id name revokedAt claims { itemId } } workspace { seq } }";
const REVOKE = `mutation ($id: ID!, $reason: String!, $since: Seq) {
  revokeActor(id: $id, reason: $reason, compromisedSince: $since) { id }
}`;

export async function revocation({ id, params, trust }) {
  const { actor, workspace } = await ask(ACTOR, { id });
  if (!actor) return { body: notice("No such actor") };
  const since = params.since ? counted(params.since) : 1;
  const tab = (as, name) =>
    h("a", { href: amended({ as }), "aria-current": String((params.as ?? null) === as) }, name);
  const frame = {
    title: `Impact of ${actor.name}`,
    tools: [
      h(
        "label.toggle",
        "If its key was stolen at event",
        field("since", "The first", {
          inputmode: "numeric",
          class: "short",
          "aria-label": "Event",
        }),
      ),
      h(Button, { run: () => openEventPicker(actor) }, "Pick an event"),
      h("div.switch", tab(null, "List"), tab("graph", "Graph")),
    ],
  };
  if (!since || since > workspace.seq) {
    const why = h(
      "p",
      { role: "alert" },
      `Give a whole number from 1 to ${number(workspace.seq)}, or pick an event.`,
    );
    return { ...frame, body: notice("There is no such event", why) };
  }

  const found = await read({ id, since, trust });
  const hidden = (...names) => names.reduce((sum, name) => sum + found[name].withheldCount, 0);
  const isEmpty =
    Object.keys(LISTS).every((name) => found[name].totalCount === 0) && found.commits.length === 0;
  const calm = notice(
    "No work rests on its word",
    h("p", `It has written nothing that counts since event ${number(since)}.`),
  );
  const main = isEmpty ? calm : params.as === "graph" ? await drawn(found, trust) : listed(found);
  return {
    ...frame,
    withheld: {
      item: hidden(...Object.keys(TONES)),
      note: hidden("notes"),
      memory: hidden("memories"),
    },
    body: h("div.split", main, panel(actor, found, since)),
  };
}

async function read(variables) {
  const pages = Object.entries(LISTS).map(async ([name, [, , fields]]) => {
    const page = `${name}(first: $first, after: $after) { nodes { ${fields} } totalCount withheldCount ${PAGE} }`;
    const query = impact(", $first: Int, $after: String", page);
    return {
      [name]: await rows(query, variables, shownOf(name, STEP), (data) => data.impact[name]),
    };
  });
  const rest = ask(impact("", "actors { name } commits files"), variables).then(
    (data) => data.impact,
  );
  return Object.assign(...(await Promise.all([rest, ...pages])));
}

function listed(found) {
  const { commits, files } = found;
  const sections = Object.entries(LISTS).map(([name, [title, meaning, , row]]) => {
    const list = found[name];
    const content = [
      h("p.dim.lead", meaning),
      h("div.rows", list.nodes.map(row)),
      showMore(name, STEP, list),
    ];
    return list.totalCount > 0 && section(title, list.totalCount, content);
  });
  const landed = [
    h("p.dim.lead", `They change ${plural(files.length, "file")}.`),
    h(
      "div.rows",
      commits.map((commit) => h("div.row", h("code", { title: commit }, short(commit)))),
    ),
    h("details", h("summary.dim", "The files"), h("pre", files.join("\n"))),
  ];
  return h(
    "div.scrolling",
    h(
      "div.page",
      commits.length > 0 && section("Landed commits to doubt", commits.length, landed),
      sections,
    ),
  );
}

async function drawn(found, trust) {
  const names = Object.keys(TONES);
  const kinds = new Map(
    names.toReversed().flatMap((name) => found[name].nodes.map(({ id }) => [id, name])),
  );
  const [items, draw] = await Promise.all([gather(new Map(), [...kinds.keys()], trust), canvas()]);
  const reached = new Map([...items].filter(([id]) => kinds.has(id)));
  const nodes = [...reached.values()].map((item) => {
    const name = kinds.get(item.id);
    const mark = h("span.chip", { class: TONES[name] }, LISTS[name][0]);
    const face = itemCard({ ...item, claim: null, isReady: false, isHeldBack: false }, mark);
    return {
      id: item.id,
      class: stateOf(item),
      content: h("a.face", { href: to("item", item.id) }, face),
    };
  });
  const isCut = reached.size < kinds.size || names.some((name) => found[name].pageInfo.hasNextPage);
  return draw(nodes, dependencies(reached), isCut && "Only some are drawn. The list has all.");
}

function panel(actor, found, since) {
  const counts = Object.entries(LISTS).map(([name, [title]]) =>
    h("div.entry", h("span.title", title), h("span.dim", number(found[name].totalCount))),
  );
  const notes = `${plural(found.notes.totalCount, "note")} and ${plural(found.memories.totalCount, "memory")}`;
  const revoke = (from) => (send, reason) => send(REVOKE, { id: actor.id, reason, since: from });
  const why =
    lacks("MAINTAIN") ??
    (actor.id === session.viewer.id ? "Another maintainer must revoke you." : null);
  return h(
    "aside.panel",
    section("Work to doubt", 0, counts),
    section(
      "Actors reached",
      found.actors.length,
      found.actors.map(({ name }) => h("div.entry.clip", name)),
    ),
    actor.revokedAt && h("p", h("span.chip.bad", "Revoked")),
    h(
      "div.choices",
      !actor.revokedAt &&
        asking("Revoke", {
          why,
          title: `Revoke ${actor.name}`,
          explanation: `It and its delegates lose access, and it gives up ${plural(actor.claims.length, "claim")}. What it wrote stands.`,
          write: revoke(null),
        }),
      asking("Revoke and withdraw", {
        why,
        title: `Revoke ${actor.name}, and withdraw its word`,
        explanation: `All that it wrote from event ${number(since)} on stops counting, with ${notes}.`,
        write: revoke(since),
        kind: "danger",
      }),
      h("p.dim", why ?? `Withdrawing also takes ${notes} out of verified reads.`),
    ),
  );
}
