// The address says all that a view shows: #/VIEW/ID?NAME=VALUE.

import { session } from "./session.js";

export const TRUST_LEVELS = {
  __proto__: null,
  APPROVED: ["Approved", "Verified, and of the notes only those that were approved"],
  VERIFIED: ["Verified", "Only what an enrolled actor provably wrote"],
  ANY: ["Any", "Also what is unproven, withdrawn or rejected"],
};

export function current() {
  const [, path, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const [view, ...rest] = path.split("/");
  const params = Object.fromEntries(new URLSearchParams(search));
  return {
    view: view || "home",
    id: decoded(rest.join("/")) || null,
    params,
    trust: params.trust in TRUST_LEVELS ? params.trust : (session.defaultTrust ?? "VERIFIED"),
  };
}

/** The trust level follows the reader from view to view. */
export function to(view, id, params = {}) {
  const entries = Object.entries({ trust: current().params.trust, ...params });
  const search = new URLSearchParams(entries.filter(([, value]) => value)).toString();
  return `#/${view}${id ? `/${encodeURIComponent(id)}` : ""}${search && `?${search}`}`;
}

/** A link to this view, with some of its parameters changed. */
export function amended(changes) {
  const { view, id, params } = current();
  return to(view, id, { ...params, ...changes });
}

/** Changes the address without adding to the history, as for each key typed. */
export const amend = (changes) => location.replace(amended(changes));

export const listed = (value) => (value ? value.split(",") : []);

/** A parameter that is a positive integer, if it is one. */
export const counted = (value) => (/^\s*\d{1,15}\s*$/.test(value) && Number(value)) || null;

/** Reads the view again at once. The promise resolves when that is drawn, or has failed. */
export const refresh = () =>
  new Promise((done) => dispatchEvent(new CustomEvent("refresh", { detail: done })));

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
