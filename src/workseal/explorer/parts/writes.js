// The one way that a component writes: once at a time, under an idempotency key.

import { ask } from "../api.js";
import { useRef, useState } from "../dom.js";
import { refresh } from "../route.js";

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * `attempt(write, onDone)` calls `write(send)`, where `send` takes a mutation and its variables.
 * The key stays until a write succeeds, so trying again after a lost answer writes nothing twice.
 */
export function useWrite() {
  const [state, setState] = useState({});
  const own = useRef({ key: newKey(), isBusy: false }).current;
  const send = (query, variables) => ask(query, variables, { "Idempotency-Key": own.key });

  async function attempt(write, onDone) {
    if (own.isBusy) return;
    own.isBusy = true;
    setState({ isBusy: true });
    try {
      const result = await write(send);
      own.key = newKey();
      onDone?.(result);
      await refresh(); // Until then the control still shows what was true before the write.
      setState({});
    } catch (error) {
      if (!error.code) reportError(error);
      if (error.code === "IDEMPOTENCY_MISMATCH") own.key = newKey();
      setState({ error: error.code === "IDEMPOTENCY_MISMATCH" ? WAS_WRITTEN : error });
      refresh();
    }
    own.isBusy = false;
  }

  return { ...state, attempt };
}

const WAS_WRITTEN = {
  message: "Your earlier try was written after all. Look at it before you send this one too.",
};
