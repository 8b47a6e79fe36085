// Which workspace the page shows, who is looking, and the token that `workseal open` gave.

const DEFAULT = "default";
const LINK_KEPT_MS = 3_600_000;

export const workspace = new URLSearchParams(location.search).get("workspace") || DEFAULT;

const path = workspace === DEFAULT ? "graphql" : `graphql/${encodeURIComponent(workspace)}`;
export const endpoint = new URL(`../${path}`, import.meta.url);

/** What the server last said of the viewer, who is null if anonymous, and of the workspace. */
export const session = { viewer: null, defaultTrust: null };

export const storageKey = (what, name = workspace) => `workseal.${what}.${name}`;

export const token = (name) => localStorage.getItem(storageKey("token", name));

export const pageOf = (name) =>
  location.pathname + (name === DEFAULT ? "" : `?${new URLSearchParams({ workspace: name })}`);

/** `workseal open` opens a new tab. This tells the tabs that were open before. */
export const onSignIn = (listener) =>
  addEventListener("storage", ({ key }) => key === storageKey("token") && listener());

/** Keeps the address for the tab that next signs in. */
export const keepLink = () =>
  localStorage.setItem(storageKey("link"), JSON.stringify([location.hash, Date.now()]));

function takeLink() {
  const [hash, at] = JSON.parse(localStorage.getItem(storageKey("link"))) ?? [];
  localStorage.removeItem(storageKey("link"));
  return Date.now() - at < LINK_KEPT_MS && hash.startsWith("#/") ? hash : "#/home";
}

const fragment = () => new URLSearchParams(location.hash.slice(1));

export const isSignInLink = () => !location.hash.startsWith("#/") && fragment().has("code");

/** Swaps the link's codes for their tokens. Returns the reason, if that fails. */
export async function signIn() {
  const given = fragment();
  const [kept, item] = [takeLink(), given.get("item")];
  history.replaceState(null, "", item ? `#/item/${encodeURIComponent(item)}` : kept);
  const codes = [
    [workspace, given.get("code")],
    ...given.getAll("also").map((each) => each.split(":")),
  ];
  const [fault] = await Promise.all(codes.map(([name, code]) => swap(name, code)));
  return fault;
}

async function swap(name, code) {
  const address = new URL(`../sign-in/${encodeURIComponent(name)}/token`, import.meta.url);
  try {
    const response = await fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ code }),
    });
    const { data, errors } = await response.json();
    if (errors) return errors[0].message;
    localStorage.setItem(storageKey("token", name), data.token);
    return null;
  } catch {
    return "The server can't be reached.";
  }
}

/** Signs out of every workspace. */
export function signOut() {
  const tokens = Object.keys(localStorage).filter((key) => key.startsWith(storageKey("token", "")));
  for (const key of tokens) localStorage.removeItem(key);
  location.reload();
}
