// What happened? Newest first.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { field } from "../parts/controls.js";
import { EVENT, eventRow } from "../parts/events.js";
import { number } from "../parts/words.js";
import { amended, counted } from "../route.js";

const WINDOW = 200;

const EVENTS = `query ($after: Seq, $trust: Trust) {
  events(afterSeq: $after, first: ${WINDOW}, trust: $trust) { nodes { ${EVENT} } }
  all: events(afterSeq: $after, first: ${WINDOW}, trust: ANY) { nodes { seq } }
}`;

export async function* view({ params, trust }) {
  const head = (await ask("{ workspace { seq } }")).workspace.seq;
  const last = Math.min(head, counted(params.until) ?? head);
  const after = Math.max(0, last - WINDOW);
  const answer = await ask(EVENTS, { after, trust });
  const [events, all] = [answer.events, answer.all].map(({ nodes }) =>
    nodes.filter((event) => event.seq <= last),
  );

  const words = (params.text ?? "").toLowerCase().split(/\s+/);
  const rows = events
    .toReversed()
    .map((event) => eventRow(event))
    .filter((row) => words.every((word) => row.textContent.toLowerCase().includes(word)));
  const newer = last + WINDOW < head ? last + WINDOW : null;
  yield {
    tools: [
      field("text", "Filter these", { type: "search" }),
      h("span.dim", `Events ${number(after + 1)} to ${number(last)} of ${number(head)}`),
      last < head && h("a.button", { href: amended({ until: newer }) }, "Newer"),
      after > 0 && h("a.button", { href: amended({ until: after }) }, "Older"),
    ],
    withheld: all.length - events.length,
    body: h(
      "div.scrolling.log",
      rows.length > 0 ? rows : h("p.row.dim", "None of these events is shown."),
    ),
  };
}
