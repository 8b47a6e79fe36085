// The address says all that a view shows: #/VIEW/ID?NAME=VALUE.

export function current() {
  const [, path, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const [view, ...rest] = path.split("/");
  return {
    view: view || "graph",
    id: decoded(rest.join("/")) || null,
    params: Object.fromEntries(new URLSearchParams(search)),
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
export const counted = (value) => (/^[1-9]\d{0,14}$/.test(value) ? Number(value) : null);

export const refresh = () => dispatchEvent(new Event("refresh"));

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
