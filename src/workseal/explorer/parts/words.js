// Numbers, names and times, as people write them.

import { h } from "../dom.js";

const UNITS = [
  ["y", 365 * 86400],
  ["mo", 30 * 86400],
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
];

export const number = (value) => value.toLocaleString("en");

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** TEST_FAILED as "Test failed". */
export const sentence = (name) =>
  name[0].toUpperCase() + name.slice(1).toLowerCase().replaceAll("_", " ");

/** The start of a commit's hash. */
export const short = (commit) => commit?.slice(0, 12);

export function time(iso) {
  const seconds = (new Date(iso) - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  const span = unit && `${Math.round(Math.abs(seconds) / size)} ${unit}`;
  const soon = seconds > 5 ? "in a moment" : "just now";
  const text = span ? (seconds > 0 ? `in ${span}` : `${span} ago`) : soon;
  return h("time", { datetime: iso, title: new Date(iso).toLocaleString() }, text);
}
