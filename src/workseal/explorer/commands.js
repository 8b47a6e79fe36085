// The commands that every view has. A command is { name, key, run, why }, where `why` is the reason
// that the viewer may not use it. A view lists its own commands in its frame.

import { lacks } from "./parts/access.js";
import { openNewItem } from "./parts/editing.js";
import { openRemember } from "./parts/memories.js";
import { openWorkspaces } from "./parts/workspaces.js";
import { amended, TRUST_LEVELS, to } from "./route.js";
import { session, signOut } from "./session.js";

export const VIEWS = {
  home: { name: "Needs you", key: "h" },
  graph: { name: "Graph", key: "1" },
  board: { name: "Board", key: "2" },
  item: { name: "Item", key: "3" },
  review: { name: "Review", key: "4" },
  agents: { name: "Agents", key: "5" },
  fleet: { name: "Fleet", key: "f" },
  memory: { name: "Memory", key: "m" },
  log: { name: "Log", key: "6" },
  cypher: { name: "Cypher", key: "7" },
  graphiql: { name: "GraphiQL", key: "8" },
};

export const newItemCommand = () => ({
  name: "New item",
  key: "c",
  why: lacks("WORK"),
  run: () => openNewItem(),
});

export const everywhere = () => [
  newItemCommand(),
  { name: "Remember a lesson", why: lacks("WORK"), run: openRemember },
  ...Object.entries(VIEWS).map(([view, { name, key }]) => ({
    name: `Go to ${name}`,
    key,
    run: () => location.assign(to(view)),
  })),
  ...Object.entries(TRUST_LEVELS).map(([trust, [name]]) => ({
    name: `Trust level: ${name}`,
    run: () => location.assign(amended({ trust })),
  })),
  { name: "Switch workspace", key: "w", run: openWorkspaces },
  ...(session.viewer ? [{ name: "Sign out", run: signOut }] : []),
];
