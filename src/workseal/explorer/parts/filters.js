// Controls that keep their value in the address.

import { h, useLayoutEffect, useRef } from "../dom.js";
import { amend, amended, counted, current } from "../route.js";

const TYPING_MS = 200;

/** `clears` names the parameters that a new value takes away. */
export const field = (name, label, attributes = {}) =>
  h(Field, { key: name, name, label, value: current().params[name] ?? "", ...attributes });

function Field({ name, label, value, clears = [], ...attributes }) {
  const [input, typing] = [useRef(), useRef()];
  useLayoutEffect(() => {
    if (input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  useLayoutEffect(() => () => clearTimeout(typing.current), []);
  function oninput({ target }) {
    const { view } = current();
    const changes = { ...cleared(clears), [name]: target.value };
    clearTimeout(typing.current);
    typing.current = setTimeout(() => current().view === view && amend(changes), TYPING_MS);
  }
  return h("input", {
    ref: input,
    placeholder: label,
    "aria-label": label,
    oninput,
    ...attributes,
  });
}

/** `options` is a list of [value, text]. A value in the address is kept, even if it isn't one. */
export function choice(name, label, options, clears = []) {
  const value = current().params[name] ?? "";
  const all = [["", label], ...options];
  if (!all.some(([each]) => each === value)) all.push([value, value]);
  const onchange = ({ target }) => amend({ ...cleared(clears), [name]: target.value });
  return h(
    "select",
    { key: name, value, "aria-label": label, onchange },
    all.map(([each, text]) => h("option", { value: each }, text)),
  );
}

const cleared = (names) => Object.fromEntries(names.map((name) => [name, null]));

export function toggle(name, label) {
  const isOn = Boolean(current().params[name]);
  const onchange = () => location.assign(amended({ [name]: isOn ? null : "1" }));
  return h("label.toggle", h("input", { type: "checkbox", checked: isOn, onchange }), label);
}

/** How many rows of a list to show: `step`, or what its "Show more" has put in the address. */
export const shownOf = (name, step) => counted(current().params[name]) ?? step;

export const showMore = (name, step, { pageInfo }) =>
  pageInfo.hasNextPage &&
  h("a.more", { href: amended({ [name]: shownOf(name, step) + step }) }, "Show more");
