// Preact, with a short way to write elements. A string only ever becomes text, and so never markup.

import { checkLibrary } from "./api.js";

if (!globalThis.preactHooks) {
  await checkLibrary("preact.js").catch((error) => {
    document.querySelector("main").textContent = `The explorer can't start. ${error.message}`;
    throw error;
  });
}

export const { render } = globalThis.preact;
export const { useEffect, useLayoutEffect, useRef, useState } = globalThis.preactHooks;

/** `h("a.row.dim", { href }, "Text", child)`, or `h(Component, props, child)`. */
export function h(kind, ...children) {
  const props = children[0]?.constructor === Object ? children.shift() : {};
  if (typeof kind === "function") return preact.h(kind, props, ...children);
  const [tag, ...classes] = kind.split(".");
  // `key` also marks the element, for styles and for tests. What is false is left out.
  const given = Object.entries({ "data-key": props.key, ...props });
  const attributes = Object.fromEntries(
    given.filter(([name, value]) => value !== false || name === "checked"),
  );
  attributes.class = [...classes, props.class].flat().filter(Boolean).join(" ") || undefined;
  return preact.h(tag, attributes, ...children);
}

/** Loads something for a component, and again when `keys` change. The last answer stays meanwhile. */
export function useAnswer(load, keys, pauseMs = 0) {
  const [answer, setAnswer] = useState({});
  useLayoutEffect(() => {
    let isWanted = true;
    const take = (found) => isWanted && setAnswer(found);
    const timer = setTimeout(
      () =>
        load().then(
          (data) => take({ data, keys }),
          (error) => take({ error, keys }),
        ),
      pauseMs,
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, keys);
  return answer;
}
