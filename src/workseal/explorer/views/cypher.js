// Saved and free queries, for analysts.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { Button } from "../parts/buttons.js";
import { download } from "../parts/csv.js";
import { toast } from "../parts/dialogs.js";
import { reasons } from "../parts/notices.js";
import { results } from "../parts/results.js";
import { number, sentence, time } from "../parts/words.js";
import { refresh, to } from "../route.js";

const FIRST = "items-by-role";
const ANALYSES = "{ analyses { name description query } }";
const CYPHER = `query ($query: String!, $rows: Int) {
  workspace { seq } cypher(query: $query, maxRows: $rows) { columns rows truncated }
}`;
const MOST_ROWS = 10_000; // The API's limit.

let saved;
let last = {}; // A query is costly, so it runs when asked for and not at each change.

export async function* view({ id, params }) {
  saved ??= (await ask(ANALYSES)).analyses;
  const chosen = !params.query && saved.find(({ name }) => name === (id ?? FIRST));
  const query = params.query ?? chosen?.query ?? "";
  // Any page can link here, so a query that came in a link waits for the reader to run it.
  if (chosen && last.query !== query) start(query);
  const run = last.query === query ? last : null;

  const frame = (output) => ({
    withheld: "Cypher ignores trust",
    body: h(
      "div.split",
      h("div.bench", editor(query, chosen), output),
      h(
        "aside.panel",
        h("h2", "Saved queries"),
        saved.map((each) => entry(each, each === chosen)),
      ),
    ),
  });
  yield frame(h("p.hint.dim", run ? "Running…" : "Read it, and then run it."));
  if (!run) return;
  const { result, seq, error } = await run.outcome;
  const { workspace } = await ask("{ workspace { seq } }");
  if (error) {
    yield frame(h("div.hint", { role: "alert" }, reasons(error)));
    return;
  }
  const hasChanged = workspace.seq > seq;
  const saving = { write: () => save(query, result, chosen?.name ?? "result") };
  yield frame(
    await results(result, params, [
      h("span.dim", "Ran ", time(run.at)),
      hasChanged && h("span.chip.warn", "Changed since: run it again"),
      h(Button, saving, "Download CSV"),
    ]),
  );
}

/** The page shows the first rows, and a file has as many as the API gives. */
async function save(query, shown, name) {
  const result = shown.truncated ? (await ask(CYPHER, { query, rows: MOST_ROWS })).cypher : shown;
  const count = result.rows.length;
  download(result, result.truncated ? `${name}-first-${count}-rows` : name);
  if (result.truncated) {
    toast(`The file has only the first ${number(count)} rows. Use SKIP and LIMIT for the rest.`);
  }
}

function start(query) {
  const outcome = ask(CYPHER, { query }).then(
    ({ cypher, workspace }) => ({ result: cypher, seq: workspace.seq }),
    (error) => ({ error }),
  );
  last = { query, outcome, at: Date.now() };
}

function editor(query, chosen) {
  function onsubmit(event) {
    event.preventDefault();
    const typed = event.currentTarget.elements.query.value;
    start(typed);
    if (typed === query) refresh();
    else location.assign(to("cypher", null, { query: typed }));
  }
  function onkeydown({ key, ctrlKey, metaKey, target }) {
    if (key === "Enter" && (ctrlKey || metaKey)) target.form.requestSubmit();
  }
  const text = {
    name: "query",
    "aria-label": "Cypher",
    spellcheck: "false",
    required: true,
    rows: 8,
  };
  return h(
    "form.editor",
    { onsubmit },
    h("textarea", { ...text, onkeydown, key: query, defaultValue: query }),
    h(
      "div.top",
      h("span.title.dim", chosen?.description ?? "Read-only. $workspace is this workspace's name."),
      h("button.primary", { type: "submit", title: "Ctrl-Enter" }, "Run"),
    ),
  );
}

function entry({ name, description }, isChosen) {
  const link = { href: to("cypher", name), title: description, "aria-current": isChosen && "page" };
  return h("a.entry", link, sentence(name.replaceAll("-", " ")));
}
