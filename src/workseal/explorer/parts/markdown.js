// Written text as Markdown. Elements are built from the parser's tokens, and only these kinds.

import { library } from "../api.js";
import { h } from "../dom.js";

const TAGS = new Set("p em strong s ul ol li blockquote table thead tbody tr th td".split(" "));
const FOLLOWED = /^(https?:\/\/|mailto:)/i;

/** Returns the function that draws text. */
export async function markdown() {
  const parser = (await library("markdown-it.js", "markdownit"))({ breaks: true });
  parser.validateLink = (address) => FOLLOWED.test(address);
  return (text) => h("div.prose", drawn(parser.parse(text, {})));
}

function drawn(tokens) {
  const open = [{ children: [] }];
  for (const token of tokens) {
    if (token.nesting > 0) open.push({ token, children: [] });
    else {
      const element = token.nesting < 0 ? container(open.pop()) : leaf(token);
      open.at(-1).children.push(element);
    }
  }
  return open[0].children;
}

function container({ token, children }) {
  if (token.type === "link_open") return link(token.attrGet("href"), children);
  if (token.type === "heading_open") return h("h3", children);
  const tag = TAGS.has(token.tag) && !token.hidden ? token.tag : "span";
  return h(tag, { start: token.attrGet("start") }, children);
}

function leaf(token) {
  switch (token.type) {
    case "inline":
      return drawn(token.children);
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
