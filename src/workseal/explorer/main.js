// Draws the view that the address names, and keeps it up to date.
//
// A view is an async generator of frames: { title, tools, body, withheld, commands }. It gives what
// is quick first, and a fuller frame as slower answers come.

import { VIEWS } from "./commands.js";
import { h, render } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { Follower } from "./following.js";
import { listenForKeys } from "./keys.js";
import { watch } from "./live.js";
import { failure } from "./parts/notices.js";
import { current } from "./route.js";
import { isSignInLink, keepLink, session, signIn } from "./session.js";
import { header, navigation } from "./shell.js";

const CLOCK_MS = 30_000; // Claims lapse and deferrals end with no event.
const BEHIND_MS = 3_000;
const PASSING = ["UNREACHABLE", "UNAVAILABLE", "INTERNAL"];

const [nav, head, main] = ["nav", "header", "main"].map((tag) => document.querySelector(tag));
const state = { line: "starting", frame: {}, drawn: null, changes: 0 };
const follower = new Follower(draw, paintShell);

function paintShell() {
  const [route, { behindSince }] = [current(), follower];
  const isBehind = behindSince && Date.now() - behindSince > BEHIND_MS;
  const line = state.line === "live" && isBehind ? "behind" : state.line;
  const known = Object.hasOwn(VIEWS, route.view) ? VIEWS[route.view].name : "Not found";
  const title = state.frame.title ?? known;
  document.title = `${title} · Workseal`;
  render(navigation(route, line, commands), nav);
  render(header(route, title, state.frame, state.drawn && { line, behindSince }), head);
}

function paint(frame) {
  const { view, id } = current();
  state.frame = frame;
  paintShell();
  keepingFocus(() => render(h("div.view", { key: `${view}/${id}` }, frame.body), main));
}

const commands = () => state.frame.commands ?? [];

async function* frames() {
  const route = current();
  if (!Object.hasOwn(VIEWS, route.view))
    throw { code: "NOT_FOUND", message: "There is no such view." };
  const { view } = await import(`./views/${route.view}.js`);
  yield* view({ ...route, changes: state.changes });
}

async function draw(isLatest) {
  if (state.line === "ended") return false; // So the page goes on saying that it is behind.
  if (!session.defaultTrust) return true;
  if (!session.viewer) keepLink();
  const isRepeat = state.drawn === location.hash;
  main.ariaBusy = String(!isRepeat);
  let [last, isDrawn] = [null, true];
  try {
    for await (const frame of frames()) {
      if (!isLatest()) return false;
      if (isRepeat)
        last = frame; // A refresh paints only its last frame, to avoid flicker.
      else show(frame);
    }
  } catch (error) {
    if (!error.code) reportError(error);
    if (error.code === "UNVERIFIED") lineChanged("ended", error);
    isDrawn = !(PASSING.includes(error.code) || error.code === "UNVERIFIED");
    last = isRepeat && !isDrawn ? null : { body: failure(error) };
  }
  if (!isLatest()) return false;
  if (last) show(last);
  main.ariaBusy = "false";
  return isDrawn;
}

function show(frame) {
  const isNew = state.drawn !== location.hash;
  state.drawn = location.hash;
  paint(frame);
  if (isNew) main.querySelector(".revealed")?.scrollIntoView({ block: "center", inline: "center" });
}

/** The connection's state has changed. What is drawn or typed stays, marked as behind. */
function lineChanged(line, refusal) {
  if (state.line === "ended" && line === "lost" && !refusal) return;
  [state.line, state.refusal] = [line, refusal];
  if (line !== "live") follower.missed();
  if (line === "ended") keepLink();
  if (refusal && state.drawn !== location.hash) {
    state.drawn = null;
    paint({ body: failure(refusal) });
  }
  paintShell();
}

function onStart() {
  state.changes += 1;
  state.line = state.drawn ? "behind" : "starting";
  follower.run();
}

function onChange() {
  state.changes += 1;
  follower.changed();
}

function onAddress() {
  if (isSignInLink()) location.reload();
  else if (state.line === "ended") lineChanged("ended", state.refusal);
  else follower.run();
}

// Before any listener is added, so that nothing is asked with an earlier token, or with none.
const signInFault = isSignInLink() ? await signIn() : null;

addEventListener("hashchange", onAddress);
addEventListener("refresh", ({ detail }) => {
  state.changes += 1;
  follower.run(detail);
});
document.addEventListener("visibilitychange", follower.catchUp);
setInterval(onChange, CLOCK_MS);
setInterval(() => follower.behindSince && paintShell(), 1000);
listenForKeys(commands);
paintShell();
if (signInFault) lineChanged("ended", { code: "UNVERIFIED", message: signInFault });
else watch({ onStart, onChange, onState: lineChanged });
