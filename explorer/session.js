// Which workspace the page shows, and the token that `workseal open` gave it.

const DEFAULT = "default";

export const workspace = new URLSearchParams(location.search).get("workspace") || DEFAULT;

const path = workspace === DEFAULT ? "graphql" : `graphql/${encodeURIComponent(workspace)}`;
export const endpoint = new URL(`../${path}`, import.meta.url);

const KEY = `workseal.token.${workspace}`;

export const token = () => localStorage.getItem(KEY);

/** Takes a token out of the address, so that it is in no history or copied link. */
export function signIn() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!given.has("token")) return false;
  localStorage.setItem(KEY, given.get("token").replace(/[^\w.-]/g, ""));
  const item = given.get("item");
  history.replaceState(null, "", item ? `#/item/${encodeURIComponent(item)}` : "#/graph");
  return true;
}

export function signOut() {
  localStorage.removeItem(KEY);
  location.reload();
}
