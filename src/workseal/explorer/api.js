// The public GraphQL API, which is all that the page knows of the server.

import { endpoint, token } from "./session.js";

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
  remedy: "This page carries on by itself once it is back.",
};

/** Returns the whole answer, including any errors. */
export async function post(request) {
  const headers = { "Content-Type": "application/json" };
  if (token()) headers.Authorization = `Bearer ${token()}`;
  try {
    const response = await fetch(endpoint, {
      method: "POST",
      headers,
      body: JSON.stringify(request),
    });
    return await response.json();
  } catch {
    throw new Refusal([UNREACHABLE]);
  }
}

export async function ask(query, variables = {}) {
  const { data, errors } = await post({ query, variables });
  if (errors) throw new Refusal(errors[0].extensions.obstacles);
  return data;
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
