// The switch between the workspaces that the viewer belongs to.

import { ask } from "../api.js";
import { h, useAnswer } from "../dom.js";
import { pageOf, token, workspace } from "../session.js";
import { openDialog } from "./dialogs.js";
import { reasons } from "./notices.js";
import { sentence } from "./words.js";

const MEMBERSHIPS = "{ memberships { workspace access revokedAt } }";

export const openWorkspaces = () => openDialog("Workspaces", Workspaces);

function Workspaces({ close }) {
  const { data, error } = useAnswer(() => ask(MEMBERSHIPS), []);
  const open = data?.memberships.filter((each) => !each.revokedAt) ?? [];
  const rows = open.map(({ workspace: name, access }) =>
    h(
      "a.row",
      { key: name, href: pageOf(name), "aria-current": name === workspace && "true" },
      h("span.title.clip", name),
      name === workspace && h("span.chip.key", "Shown"),
      !token(name) && h("span.chip", "Not signed in"),
      h("span.dim", sentence(access)),
    ),
  );
  return h(
    "div.form",
    error && h("div", { role: "alert" }, reasons(error)),
    rows.length > 0 && h("div.rows.bounded", rows),
    open.some((each) => !token(each.workspace)) &&
      h("p.dim", h("code", "workseal open --all-workspaces"), " signs you in to all of them."),
    h("div.buttons", h("button", { type: "button", onclick: close }, "Close")),
  );
}
