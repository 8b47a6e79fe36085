// What agents leave for each other on an item: its inbox and its protected state.

import { h } from "../dom.js";
import { to } from "../route.js";
import { ATTRIBUTION, author } from "./authors.js";
import { leftOut } from "./items.js";
import { section } from "./notices.js";
import { sentence, time } from "./words.js";

export const INBOX = `inbox(unreadOnly: false, first: 100) {
  nodes { id from fromVerified body ${ATTRIBUTION} acknowledgement { mode } } totalCount withheldCount
}`;

export const STATE = `taskState {
  notes { category text authority isActive source { label } }
  actions { toolName outcome completion status }
}`;

export function inbox({ nodes, totalCount }, prose) {
  const cards = nodes.map((note) =>
    h(
      "article.note",
      { "data-key": note.id },
      h(
        "div.top",
        !note.acknowledgement && h("span.chip.key", "Unread"),
        author(note.attribution),
        h("span.dim", "from ", sender(note.from), !note.fromVerified && " (not proven)"),
        time(note.attribution.at),
      ),
      prose(note.body),
    ),
  );
  return totalCount > 0 && section("Inbox", totalCount, cards, leftOut(totalCount - nodes.length));
}

/** One in another workspace or beyond the reader's scope can't be opened from here. */
const sender = (from) => (/[#?]/.test(from) ? from : h("a.link", { href: to("item", from) }, from));

export function protectedState(state) {
  if (!state) return null;
  const notes = state.notes.filter((note) => note.isActive);
  const row = (kind, text, ...more) =>
    h("div.row.wrapping", h("span.kind.dim", kind), h("span.title", text), more);
  const rows = [
    ...notes.map(({ category, text, authority, source }) =>
      row(
        sentence(category),
        text,
        h(
          "span.chip",
          { class: authority !== "HOST" && "warn", title: source.label },
          sentence(authority),
        ),
      ),
    ),
    ...state.actions.map(({ toolName, outcome, completion, status }) =>
      row(
        "Action",
        [toolName, h("span.dim", ` ${outcome}, ${completion}`.toLowerCase().replaceAll("_", " "))],
        h("span.chip", { class: !status && "warn" }, status ? sentence(status) : "Unconfirmed"),
      ),
    ),
  ];
  return rows.length > 0 && section("Protected state", rows.length, h("div.rows", rows));
}
