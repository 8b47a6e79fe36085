// Attempts as bars in time, with a lane for each agent.

import { h } from "../dom.js";
import { endOf, outcomeOf, spent, toneOf } from "../parts/attempts.js";
import { duration } from "../parts/words.js";
import { to } from "../route.js";

const TICKS = 4;
const [MINUTE_MS, DAY_MS] = [60_000, 86_400_000];

const startOf = ({ startedAt }) => new Date(startedAt).getTime();

export function timeline(attempts) {
  const first = Math.min(...attempts.map(startOf));
  const span = Math.max(TICKS * 1000, Math.max(...attempts.map(endOf)) - first);
  const share = (ms) => `${(100 * ms) / span}%`;
  const bar = (attempt) => {
    const length = endOf(attempt) - startOf(attempt);
    const label = `${attempt.itemId}: ${outcomeOf(attempt)}, ${duration(length)}, ${spent(attempt)}`;
    const style = { left: share(startOf(attempt) - first), width: share(length) };
    const link = { href: to("item", attempt.itemId), title: label, "aria-label": label };
    return h("a.span", { key: attempt.id, class: toneOf(attempt), style, ...link }, attempt.itemId);
  };
  const byAgent = Map.groupBy(attempts.toReversed(), (attempt) => attempt.agent?.name ?? "Unknown");
  const lanes = [...byAgent.keys()].sort().map((name) =>
    h(
      "div.lane",
      { key: name, role: "group", "aria-label": name },
      h("span.clip", { title: name }, name),
      h(
        "div",
        tracks(byAgent.get(name)).map((track) => h("div.spans", track.map(bar))),
      ),
    ),
  );
  const clock = { hour: "2-digit", minute: "2-digit" };
  if (span < 10 * MINUTE_MS) clock.second = "2-digit";
  if (span > DAY_MS) clock.weekday = "short";
  const ticks = Array.from({ length: TICKS }, (_, n) =>
    h("span", new Date(first + (n * span) / (TICKS - 1)).toLocaleString([], clock)),
  );
  return h("div.timeline", lanes, h("div.lane", h("span"), h("div.ticks.dim", ticks)));
}

/** Attempts that overlap in time go on separate tracks. */
function tracks(attempts) {
  const found = [];
  for (const attempt of attempts) {
    const free = found.find((track) => endOf(track.at(-1)) <= startOf(attempt));
    if (free) free.push(attempt);
    else found.push([attempt]);
  }
  return found;
}
