// A submission's diff, file by file. It comes from the checker's report, which may have cut it.

import { h } from "../dom.js";
import { number } from "./words.js";

const OPEN_UP_TO = 400; // Lines, in all.
const TONES = { "+": "added", "-": "removed", "@": "dim" };

export function diffOf(text) {
  const isShort = text.split("\n").length <= OPEN_UP_TO;
  return text.split(/^(?=diff --git )/m).map((part) => file(part, isShort));
}

function file(part, isOpen) {
  const lines = part.split(/(?<=\n)/);
  const start = Math.max(
    0,
    lines.findIndex((line) => line.startsWith("@@")),
  );
  const [head, changes] = [lines.slice(0, start), lines.slice(start)];
  const name = lines[0].match(/^diff --git .* "?b\/(.*?)"?$/m)?.[1] ?? "Diff";
  const count = (sign) => number(changes.filter((line) => line[0] === sign).length);
  const remarks = head.filter((line) => /^(new|deleted|old|rename) /.test(line));
  return h(
    "details.diff",
    { key: name, open: isOpen },
    h(
      "summary",
      h("code", name),
      h("span.added", ` +${count("+")}`),
      h("span.removed", ` −${count("-")}`),
    ),
    h(
      "pre",
      { tabindex: 0 },
      remarks.map((line) => h("span.dim", line)),
      changes.map((line) => h("span", { class: TONES[line[0]] }, line)),
    ),
  );
}
