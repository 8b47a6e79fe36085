// Written text as Markdown. Elements are built from the parser's tokens, and only these kinds.

import { library } from "../api.js";
import { h } from "../dom.js";

const TAGS = new Set("p em strong s ul ol li blockquote table thead tbody tr th td".split(" "));
const FOLLOWED = /^(https?:\/\/|mailto:)/i;

/** Returns the function that draws text. */
export async function markdown() {
  const parser = (await library("markdown-it.js", "markdownit"))({ breaks: true });
  parser.validateLink = (address) => FOLLOWED.test(address);
  return (text) => filled(h("div.prose"), parser.parse(text, {}));
}

function filled(root, tokens) {
  const open = [root];
  for (const token of tokens) {
    if (token.nesting < 0) open.pop();
    else if (token.type === "inline") filled(open.at(-1), token.children);
    else if (token.nesting === 0) open.at(-1).append(leaf(token));
    else open.push(open.at(-1).appendChild(container(token)));
  }
  return root;
}

function container(token) {
  if (token.type === "link_open") return link(token.attrGet("href"));
  if (token.type === "heading_open") return h("h4");
  return h(TAGS.has(token.tag) && !token.hidden ? token.tag : "span", {
    start: token.attrGet("start"),
  });
}

function leaf(token) {
  switch (token.type) {
    case "code_inline":
      return h("code", token.content);
    case "fence":
    case "code_block":
      return h("pre", token.content);
    case "softbreak":
    case "hardbreak":
      return h("br");
    case "hr":
      return h("hr");
    case "image": // Loading it would tell its host who reads what.
      return link(token.attrGet("src"), `Image: ${token.content || token.attrGet("src")}`);
    default:
      return token.content;
  }
}

function link(href, text) {
  if (!FOLLOWED.test(href)) return h("span", text);
  return h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, text);
}
