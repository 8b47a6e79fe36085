// Learns who is looking, tells the page when the workspace changes, and reconnects when it must.

import { ask } from "./api.js";
import { onSignIn, session } from "./session.js";
import { subscribe } from "./socket.js";

const SESSION = "{ viewer { id name kind access actsFor { id } } workspace { seq defaultTrust } }";
const EVENTS = "subscription ($seq: Seq) { events(afterSeq: $seq, trust: ANY) { seq kind } }";
const FIRST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 2000;

/**
 * `onStart` is called each time that the server has been reached anew, since events may have been
 * missed. `onState` gets "live", or else "lost" or "ended" with the refusal.
 */
export function watch({ onStart, onChange, onState }) {
  let [pause, timer, stop, attempt] = [FIRST_PAUSE_MS, null, null, 0];

  async function connect() {
    const own = ++attempt;
    clearTimeout(timer);
    stop?.();
    try {
      const seq = await readSession();
      if (own !== attempt) return;
      stop = subscribe({ query: EVENTS, variables: { seq } }, { onOpen, onResult, onClose });
      onStart();
    } catch (refusal) {
      if (own !== attempt) return;
      if (refusal.code === "UNVERIFIED") onState("ended", refusal);
      else retry(refusal);
    }
  }

  function onOpen() {
    pause = FIRST_PAUSE_MS;
    onState("live");
  }

  async function onResult({ data }) {
    // The viewer's own access may be what has changed.
    if (/^(actor|workspace)\./.test(data?.events.kind)) await readSession().catch(() => null);
    onChange();
  }

  const onClose = () => retry();

  function retry(refusal) {
    onState("lost", refusal);
    timer = setTimeout(connect, pause);
    pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
  }

  onSignIn(connect);
  connect();
}

async function readSession() {
  const { viewer, workspace } = await ask(SESSION);
  Object.assign(session, { viewer, defaultTrust: workspace.defaultTrust });
  return workspace.seq;
}
