// The public GraphQL API, which is all that the page knows of the server.

import { endpoint, token } from "./session.js";

const LARGEST_PAGE = 500;
const LONGEST_WAIT_MS = 60_000;

export class Refusal extends Error {
  constructor(obstacles) {
    super(obstacles.map((obstacle) => obstacle.message).join(" "));
    this.obstacles = obstacles;
    this.code = obstacles[0].code;
  }
}

const UNREACHABLE = {
  code: "UNREACHABLE",
  message: "The server can't be reached.",
  remedy: "Try again once it is back. Nothing is written twice.",
};

/** Returns the whole answer, including any errors. An Authorization in `given` is used as it is. */
export async function post(request, given = {}) {
  const headers = new Headers(given);
  headers.set("Content-Type", "application/json");
  if (token() && !headers.has("Authorization")) headers.set("Authorization", `Bearer ${token()}`);
  const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
  try {
    const body = JSON.stringify(request);
    return await (await fetch(endpoint, { method: "POST", headers, body, signal })).json();
  } catch {
    throw new Refusal([UNREACHABLE]);
  }
}

export async function ask(query, variables = {}, headers = {}) {
  const { data, errors } = await post({ query, variables }, headers);
  if (errors) throw new Refusal(errors[0].extensions.obstacles);
  return data;
}

export const PAGE = "pageInfo { hasNextPage endCursor }";

/** The first `count` rows of a list. The query takes $first and $after, and `pick` finds the list. */
export async function rows(query, variables, count, pick = (data) => data.list) {
  const page = async (first, after) =>
    pick(await ask(query, { ...variables, first: Math.min(first, LARGEST_PAGE), after }));
  const list = await page(count);
  while (list.pageInfo.hasNextPage && list.nodes.length < count) {
    const { nodes, pageInfo } = await page(count - list.nodes.length, list.pageInfo.endCursor);
    list.nodes.push(...nodes);
    list.pageInfo = pageInfo;
  }
  return list;
}

/** Loads a library that sets a global. If the server couldn't download it, the error says why. */
export async function library(name, global) {
  const address = new URL(`lib/${name}`, import.meta.url);
  if (!globalThis[global]) {
    await checkLibrary(name); // A browser never retries an import that has failed.
    await import(address);
  }
  return globalThis[global];
}

export async function checkLibrary(name) {
  const response = await fetch(new URL(`lib/${name}`, import.meta.url)).catch(() => {
    throw new Refusal([UNREACHABLE]);
  });
  const message = await response.text();
  if (!response.ok) {
    throw new Refusal([{ code: "NO_LIBRARY", message, remedy: "Then reload this page." }]);
  }
}
