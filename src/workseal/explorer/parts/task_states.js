// An item's protected state.

import { h } from "../dom.js";
import { section } from "./notices.js";
import { sentence } from "./words.js";

export const STATE = `taskState {
  notes { category text authority isActive source { label } }
  actions { toolName outcome completion status }
}`;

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
