// Tells the page when the workspace changes, and reconnects when the connection drops.

import { ask } from "./api.js";
import { subscribe } from "./socket.js";

const EVENTS = "subscription ($seq: Seq) { events(afterSeq: $seq, trust: ANY) { seq } }";
const FIRST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 4000;

/** `seq` is the newest event that the page has seen. `onState` gets "live", "lost" or a refusal. */
export function watch(seq, { onChange, onState }) {
  let pause = FIRST_PAUSE_MS;

  function listen(after) {
    subscribe(
      { query: EVENTS, variables: { seq: after } },
      {
        onOpen() {
          pause = FIRST_PAUSE_MS;
          onState("live");
        },
        onResult: onChange,
        onClose: retry,
      },
    );
  }

  function retry() {
    onState("lost");
    setTimeout(reconnect, pause);
    pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
  }

  async function reconnect() {
    try {
      listen((await ask("{ workspace { seq } }")).workspace.seq);
      onChange(); // Events may have been missed meanwhile.
    } catch (refusal) {
      if (refusal.code === "UNVERIFIED") onState(refusal);
      else retry();
    }
  }

  listen(seq);
}
