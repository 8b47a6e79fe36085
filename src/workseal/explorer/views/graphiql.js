// The API, already signed in.

import { checkLibrary } from "../api.js";
import { h } from "../dom.js";

let isChecked = false;

export async function* view() {
  if (!isChecked) await checkLibrary("react.js");
  isChecked = true;
  yield {
    withheld: "Each query sets its own trust",
    body: h("iframe", { src: `explorer/graphiql.html${location.search}`, title: "GraphiQL" }),
  };
}
