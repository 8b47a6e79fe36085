// The one way that a component writes: once at a time, under an idempotency key.

import { ask } from "../api.js";
import { useLayoutEffect, useRef, useState } from "../dom.js";
import { refresh } from "../route.js";
import { toast } from "./dialogs.js";

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * `attempt(write, onDone)` calls `write(send)`, where `send` takes a mutation and its variables.
 * The key stays until a write succeeds, so trying again after a lost answer writes nothing twice.
 *
 * After a write, the control shows what was true before it until the view is read again, so it stays
 * busy. `beginNext()` ends that wait, for a form in which something new has been typed.
 */
export function useWrite() {
  const [state, setState] = useState({});
  const own = useRef({ key: newKey(), busy: null, isGone: false }).current;
  const send = (query, variables) => ask(query, variables, { "Idempotency-Key": own.key });
  useLayoutEffect(
    () => () => {
      own.isGone = true;
    },
    [],
  );

  function end(error) {
    own.busy = null;
    setState({ error });
  }

  async function attempt(write, onDone) {
    if (own.busy) return;
    const turn = { isWritten: false };
    own.busy = turn;
    setState({ isBusy: true });
    try {
      const result = await write(send);
      [own.key, turn.isWritten] = [newKey(), true];
      onDone?.(result);
      await refresh();
      if (own.busy === turn) end();
    } catch (refusal) {
      if (!refusal.code) reportError(refusal);
      const wasWritten = refusal.code === "IDEMPOTENCY_MISMATCH";
      if (wasWritten) own.key = newKey();
      const error = wasWritten ? WAS_WRITTEN : refusal;
      end(error);
      await refresh();
      // What caused the refusal may also have removed the control beside which it is shown.
      if (own.isGone) toast((error.obstacles ?? [error]).map(({ message }) => message).join(" "));
    }
  }

  return {
    ...state,
    attempt,
    beginNext: () => own.busy?.isWritten && end(),
    isSending: () => own.busy?.isWritten === false,
  };
}

const WAS_WRITTEN = {
  message: "Your earlier try was written after all. Look at it before you send this one too.",
};
