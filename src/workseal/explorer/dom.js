// Makes and updates elements. A string only ever becomes a text node, and so never markup.

const SVG = new Set(["svg", "path", "marker", "text"]);
const HANDLERS = [
  "onchange",
  "onclick",
  "onfocus",
  "onblur",
  "oninput",
  "onkeydown",
  "onpointerdown",
  "onpointerenter",
  "onpointerleave",
  "onsubmit",
  "onwheel",
];

/** `h("a.row.dim", { href }, "Text", child)`. What is null or false is left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  const {
    style,
    class: more,
    ...rest
  } = children[0]?.constructor === Object ? children.shift() : {};
  element.classList.add(...[...classes, more].flat().filter(Boolean));
  for (const [name, value] of Object.entries(style ?? {})) element.style.setProperty(name, value);
  for (const [name, value] of Object.entries(rest)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(isPresent));
  return element;
}

/**
 * Makes `parent` hold these children by changing as little as it can, so that a live update costs
 * the reader no focus, scrolling or typing. A handler must reach elements through its event.
 */
export function update(parent, ...children) {
  const wanted = children.flat(Infinity).filter(isPresent);
  const keyed = new Map([...parent.children].map((old) => [keyOf(old), old]));
  wanted.forEach((node, index) => {
    const here = parent.childNodes[index] ?? null;
    const old = keyOf(node) ? keyed.get(keyOf(node)) : here;
    keyed.delete(keyOf(node));
    const isAlike = old?.nodeName === node.nodeName && keyOf(old) === keyOf(node);
    if (isAlike) amend(old, node);
    if (!isAlike || old !== here) parent.insertBefore(isAlike ? old : node, here);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function amend(old, node) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== node.data) old.data = node.data;
    return;
  }
  const isField = old.matches("input, textarea") && old !== document.activeElement;
  const isReset = isField && old.defaultValue !== node.defaultValue;
  const { value, checked } = node;
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const text = node.getAttribute(name);
    if (name === "open" || text === old.getAttribute(name)) continue;
    if (name === "style") old.style.cssText = text ?? old.style.cssText;
    else if (text === null) old.removeAttribute(name);
    else old.setAttribute(name, text);
  }
  for (const name of HANDLERS) old[name] = node[name];
  update(old, [...node.childNodes]);
  if (isReset || old.matches("select")) old.value = value;
  if (old.matches("input")) old.checked = checked;
}

const keyOf = (node) => node.getAttribute?.("data-key") ?? null;
const isPresent = (value) => value !== null && value !== undefined && value !== false;
