// The notes that other items have sent to this one.

import { h } from "../dom.js";
import { to } from "../route.js";
import { ATTRIBUTION, author } from "./authors.js";
import { leftOut } from "./items.js";
import { section } from "./notices.js";
import { time } from "./words.js";

export const INBOX = `inbox(unreadOnly: false, first: 100) {
  nodes { id from fromVerified body ${ATTRIBUTION} acknowledgement { mode } } totalCount withheldCount
}`;

export function inbox({ nodes, totalCount }, prose) {
  const cards = nodes.map((note) =>
    h(
      "article.note",
      { key: note.id },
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

/** Links to the sender, unless it is in another workspace or beyond the reader's scope. */
const sender = (from) => (/[#?]/.test(from) ? from : h("a.link", { href: to("item", from) }, from));
