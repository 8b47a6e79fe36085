// An item's notes with their earlier versions, and the form that writes one.

import { h } from "../dom.js";
import { lacks } from "./access.js";
import { body, isEarly, reviewing, validity, verdict, WRITTEN } from "./approvals.js";
import { author, endorsing } from "./authors.js";
import { Form, reply } from "./forms.js";
import { leftOut } from "./items.js";
import { section } from "./notices.js";
import { plural, time } from "./words.js";

export const EXPECTED = "expectedNotes { key role required isMet needsApproval shortfall }";
export const NOTES = `${EXPECTED} inForce: notes(first: 500) { nodes { id } }
  notes(includeSuperseded: true, first: 500) { nodes { ${WRITTEN} } totalCount withheldCount }`;

const WRITE = `mutation ($input: NoteInput!, $seq: Seq) {
  writeNote(input: $input, ifUnchangedSince: $seq) { id }
}`;

/** `rule` is what the workflow expects of it, if it is the note in force under such a key. */
export function noteCard(note, prose, rule, ...more) {
  const isWanted = Boolean(rule?.needsApproval && !rule.isMet);
  const isReviewable = !note.redacted && (!note.supersededBy || rule);
  return h(
    "article.note",
    { key: note.id },
    h(
      "div.top",
      note.key && h("span.chip.key", h("span.clip", note.key)),
      author(note.attribution),
      time(note.createdAt),
      validity(note),
    ),
    body(note, prose),
    verdict(note),
    rule?.shortfall && h("p.needed", `It doesn't count yet: it is ${rule.shortfall}.`),
    isReviewable &&
      h(
        "div.buttons",
        { class: !isWanted && "slight" },
        endorsing(note.attribution, { noteIds: [note.id] }),
        reviewing(note, "reviewNote", { isWanted }),
      ),
    more,
  );
}

export const ruleFor = (item, note) => item.expectedNotes.find(({ key }) => key === note.key);

/** `seq` is the newest event at the time that they were read. */
export function notes(item, prose, seq) {
  const { nodes, totalCount } = item.notes;
  const inForce = new Set(item.inForce.nodes.map((note) => note.id));
  // A note that nobody vouches for is no version of another, whatever key it names.
  const isVersion = ({ key, attribution: by }) => key && (by.actor || by.endorsedBy);
  const lines = Map.groupBy(nodes, (note) => (isVersion(note) ? `key ${note.key}` : note.id));
  const cards = [...lines.values()].flatMap((versions) => {
    const counts = (note) => inForce.has(note.id) && isStanding(note);
    const head = versions.findLast(counts) ?? versions.findLast(isStanding) ?? versions.at(-1);
    const others = versions.filter((note) => note !== head).toReversed();
    const coming = others.filter((note) => isEarly(note) && isStanding(note) && !note.supersededBy);
    const history = others.filter((note) => !coming.includes(note));
    const folded = h(
      "details",
      h("summary.dim", plural(history.length, "other version")),
      history.map((note) => noteCard(note, prose)),
    );
    const rule = isVersion(head) && isStanding(head) ? ruleFor(item, head) : null;
    return [
      noteCard(head, prose, rule, history.length > 0 && folded),
      ...coming.map((note) => noteCard(note, prose)),
    ];
  });
  return section(
    "Notes",
    lines.size,
    cards,
    leftOut(totalCount - nodes.length),
    composer(item, seq),
  );
}

const isStanding = ({ review, attribution: by }) =>
  review?.decision !== "REJECT" && Boolean(by.endorsedBy || (by.actor && !by.withdrawn));

/** A keyed note replaces only the version that the reader saw. */
function composer(item, seen) {
  const write = (send, { text, key }, seq) =>
    send(WRITE, { input: { itemId: item.id, body: text, key: key.trim() || null }, seq });
  const keys = item.expectedNotes.map(({ key }) => h("option", { value: key }));
  const label = { placeholder: "Key, if it has one", "aria-label": "Key", autocomplete: "off" };
  return h(
    Form,
    {
      class: "composer",
      seen,
      choices: [{ label: "Write note", kind: "primary", why: lacks("WORK"), write }],
    },
    reply("Write a note, in Markdown", { id: "new-note", required: true }),
    h("input", { name: "key", list: "note-keys", ...label }),
    h("datalist", { id: "note-keys" }, keys),
  );
}
