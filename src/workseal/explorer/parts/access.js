// Why the viewer may not do something. The server decides, and these only say so beforehand.

import { session } from "../session.js";
import { openCommand } from "./notices.js";

const LEVELS = ["READ", "WORK", "MAINTAIN", "OWN"];

export function lacks(access) {
  const { viewer } = session;
  if (!viewer) return `Sign in to change anything: run \`${openCommand()}\`.`;
  const isEnough = LEVELS.indexOf(viewer.access) >= LEVELS.indexOf(access);
  return isEnough ? null : `This needs ${access} access, and ${viewer.name} has ${viewer.access}.`;
}

export function notAPerson() {
  const { viewer } = session;
  return viewer?.kind === "PERSON" ? null : `This is for a person, and ${viewer?.name} is not one.`;
}

/** An actor and its delegates are one party. */
export function isOwnParty(actor) {
  const ids = (each) => [each?.id, each?.actsFor?.id].filter(Boolean);
  return ids(actor).some((id) => ids(session.viewer).includes(id));
}
