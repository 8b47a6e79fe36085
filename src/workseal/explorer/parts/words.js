// Numbers, names and times, as people write them.

import { h } from "../dom.js";

const UNITS = [
  ["y", 365 * 86400],
  ["mo", 30 * 86400],
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
];

export const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: 21 });

export const compact = (value) => value.toLocaleString("en", { notation: "compact" });

export const dollars = (value) =>
  value > 0 && value < 0.01
    ? "under $0.01"
    : value.toLocaleString("en", { style: "currency", currency: "USD" });

export const plural = (count, noun) =>
  `${number(count)} ${count === 1 ? noun : `${noun.replace(/(?<=r)y$/, "ie")}s`}`;

export function duration(ms) {
  const seconds = Math.abs(ms) / 1000;
  const [unit, size] = UNITS.find(([, each]) => seconds >= each) ?? ["s", 1];
  return `${Math.round(seconds / size)} ${unit}`;
}

/** TEST_FAILED as "Test failed". */
export const sentence = (name) =>
  name[0].toUpperCase() + name.slice(1).toLowerCase().replaceAll("_", " ");

/** The start of a commit's hash. */
export const short = (commit) => commit?.slice(0, 12);

export function time(when) {
  const date = new Date(when);
  const seconds = (date - Date.now()) / 1000;
  const span = Math.abs(seconds) >= 60 && duration(1000 * seconds);
  const soon = seconds > 5 ? "in a moment" : "just now";
  const text = span ? (seconds > 0 ? `in ${span}` : `${span} ago`) : soon;
  return h("time", { datetime: date.toISOString(), title: date.toLocaleString() }, text);
}
