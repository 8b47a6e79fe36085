// Which workspace the page shows, and the token that `workseal open` gave it.

const DEFAULT = "default";

export const workspace = new URLSearchParams(location.search).get("workspace") || DEFAULT;

const path = workspace === DEFAULT ? "graphql" : `graphql/${encodeURIComponent(workspace)}`;
export const endpoint = new URL(`../${path}`, import.meta.url);

const KEY = `workseal.token.${workspace}`;

export const token = () => localStorage.getItem(KEY);

const fragment = () => new URLSearchParams(location.hash.slice(1));

export const isSignInLink = () => fragment().has("code");

/** Swaps the link's code for its token. Returns the reason, if that fails. */
export async function signIn() {
  const { code, item } = Object.fromEntries(fragment());
  history.replaceState(null, "", item ? `#/item/${encodeURIComponent(item)}` : "#/graph");
  const address = new URL(`../sign-in/${encodeURIComponent(workspace)}/token`, import.meta.url);
  try {
    const response = await fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ code }),
    });
    const { data, errors } = await response.json();
    if (errors) return errors[0].message;
    localStorage.setItem(KEY, data.token);
    return null;
  } catch {
    return "The server can't be reached.";
  }
}

export function signOut() {
  localStorage.removeItem(KEY);
  location.reload();
}
