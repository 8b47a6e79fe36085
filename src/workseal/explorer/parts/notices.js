// Headings, and what a view says when it has nothing else to show.

import { h } from "../dom.js";
import { workspace } from "../session.js";
import { icon } from "./icons.js";
import { number } from "./words.js";

export function section(title, count, ...content) {
  const heading = h("h2", title, count > 0 && h("span.count", number(count)));
  return h("section", { key: title, "aria-label": title }, heading, content);
}

export const notice = (title, ...content) => h("div.notice", h("h2", title), content);

export const commands = (...lines) => h("pre", lines.map((line) => `${line}${flag()}`).join("\n"));

const flag = () =>
  workspace === "default" ? "" : ` --workspace ${workspace.replace(/[^\w-]/g, "")}`;

export const openCommand = () => `workseal open${flag()}`;

export const firstSteps = () =>
  notice(
    "No work here yet",
    h("p", "Begin with New item. Or bring a backlog from Beads, Task Orchestrator or Task Master:"),
    commands("workseal import FILE"),
    h("p", "It will show here as soon as it is written."),
  );

export function obstacles(found) {
  return found.map(({ message, remedy }) =>
    h(
      "div.obstacle",
      icon("warning"),
      h("div", h("p", withCode(message)), remedy && h("p.dim", withCode(remedy))),
    ),
  );
}

/** The server's words put a command or a name between backticks. */
export const withCode = (text) =>
  text.split(/`([^`]*)`/).map((part, n) => (n % 2 ? h("code", part) : part));

export const reasons = (error) => obstacles(error.obstacles ?? [{ message: error.message }]);

export function failure(error) {
  if (error.code === "UNVERIFIED") {
    const how = h("p", "Run this in a terminal. It opens this page with a link that works once.");
    return notice("Sign in", how, commands("workseal open"), h("p.dim", error.message));
  }
  if (error.code === "WITHHELD") {
    const how = "Nobody has proven that they wrote this. Switch the trust level to Any to see it.";
    return notice("Withheld", h("p", how));
  }
  return notice("This can't be shown", h("div", { role: "alert" }, reasons(error)));
}
