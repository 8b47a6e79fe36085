// Runs the view that the address names, and runs it again when the workspace changes.
//
// A view is an async generator of frames: { title, tools, body, withheld }. It gives what is quick
// first, and a fuller frame as slower answers come.

import { ask } from "./api.js";
import { h, update } from "./dom.js";
import { watch } from "./live.js";
import { failure } from "./parts/notices.js";
import { current } from "./route.js";
import { isSignInLink, signIn } from "./session.js";
import { header, navigation, onKey, TRUST_LEVELS, VIEWS } from "./shell.js";

const SHORTEST_PAUSE_MS = 150;
const CLOCK_MS = 30_000; // Claims lapse and deferrals end with no event.
const PASSING = ["UNREACHABLE", "UNAVAILABLE"];

const [nav, head, main] = ["nav", "header", "main"].map((tag) => document.querySelector(tag));
const state = { session: null, line: "starting", drawn: null, changes: 0 };
let latest = null; // The run that may still paint.
let isStale = false;
let timer = null;

/** Paints a frame. That moves its elements into the page, so it can be painted only once. */
function paint(frame) {
  const route = { ...current(), trust: trust() };
  const title = frame.title ?? (Object.hasOwn(VIEWS, route.view) ? VIEWS[route.view] : "Not found");
  document.title = `${title} · Workseal`;
  paintNavigation();
  update(head, header(route, title, frame));
  update(main, h("div.view", { "data-key": `${route.view}/${route.id}` }, frame.body));
}

function paintNavigation() {
  update(nav, navigation(current(), state.session?.viewer, state.line));
}

function trust() {
  const asked = current().params.trust;
  return asked in TRUST_LEVELS ? asked : (state.session?.workspace.defaultTrust ?? "VERIFIED");
}

async function* frames() {
  const route = current();
  if (!Object.hasOwn(VIEWS, route.view)) {
    yield { body: failure(new Error("There is no such view.")) };
    return;
  }
  const [{ view }] = await Promise.all([import(`./views/${route.view}.js`), start()]);
  yield* view({ ...route, trust: trust(), viewer: state.session.viewer, changes: state.changes });
}

async function start() {
  if (state.session) return;
  const session = await ask("{ viewer { id name access } workspace { seq defaultTrust } }");
  if (state.session) return;
  state.session = session;
  watch(session.workspace.seq, { onChange: changed, onState: lineChanged });
}

async function run() {
  const own = { began: performance.now() };
  const isRepeat = state.drawn === location.hash;
  clearTimeout(timer);
  [latest, isStale, timer] = [own, false, null];
  main.ariaBusy = String(!isRepeat);
  let last = null;
  try {
    for await (const frame of frames()) {
      if (latest !== own) return;
      if (isRepeat)
        last = frame; // A refresh paints only its last frame, to avoid flicker.
      else show(frame);
    }
  } catch (error) {
    const isPassing = PASSING.includes(error.code);
    if (isPassing) setTimeout(changed, 2000);
    if (!error.code) reportError(error);
    if (error.code === "UNVERIFIED") state.line = "ended";
    last = isRepeat && isPassing ? null : { body: failure(error) };
  }
  if (latest !== own) return;
  if (last) show(last);
  [latest, main.ariaBusy] = [null, "false"];
  // However busy the workspace, the page spends at most a third of its time asking.
  timer = setTimeout(rested, Math.max(SHORTEST_PAUSE_MS, 2 * (performance.now() - own.began)));
}

function show(frame) {
  const isNew = state.drawn !== location.hash;
  state.drawn = location.hash;
  paint(frame);
  if (isNew) main.querySelector(".revealed")?.scrollIntoView({ block: "center", inline: "center" });
}

function rested() {
  timer = null;
  if (isStale) changed();
}

function changed() {
  state.changes += 1;
  isStale = true;
  if (!(latest || timer || document.hidden)) run();
}

function lineChanged(line) {
  state.line = line.code ? "ended" : line;
  if (line.code) paint({ body: failure(line) });
  else paintNavigation();
}

// Before any listener is added, so that nothing is asked with an earlier token, or with none.
const signInFault = isSignInLink() ? await signIn() : null;

addEventListener("hashchange", () => (isSignInLink() ? location.reload() : run()));
addEventListener("refresh", run);
addEventListener("keydown", onKey);
document.addEventListener("visibilitychange", () => isStale && changed());
setInterval(changed, CLOCK_MS);
update(head, header({ ...current(), trust: trust() }, "", {}));
paintNavigation();
if (signInFault) lineChanged({ code: "UNVERIFIED", message: signInFault });
else run();
