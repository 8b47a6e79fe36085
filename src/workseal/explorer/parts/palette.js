// The command palette: every command with its key, and a search for items.

import { everywhere } from "../commands.js";
import { h, useAnswer, useLayoutEffect, useRef, useState } from "../dom.js";
import { current, to } from "../route.js";
import { openDialog } from "./dialogs.js";
import { suggested } from "./item_field.js";
import { itemLine } from "./items.js";
import { reasons } from "./notices.js";

export const openPalette = (own) =>
  openDialog("Search and commands", Palette, { commands: [...own, ...everywhere()] }, "palette");

function Palette({ commands, close }) {
  const [{ text, place }, setState] = useState({ text: "", place: 0 });
  const list = useRef();
  const find = async () => (text.trim() ? suggested(text, current().trust) : []);
  const { data: items = [], error, keys } = useAnswer(find, [text], 100);
  const isFresh = keys?.[0] === text;
  const words = text.toLowerCase().split(/\s+/);
  // On the graph, an item is shown where it lies.
  const view = current().view === "graph" ? "graph" : "item";
  const options = [
    ...commands
      .filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)))
      .map((each) => ({ ...each, content: commandLine(each) })),
    ...(isFresh ? items : []).map((item) => ({
      content: itemLine(item),
      run: () => location.assign(to(view, item.id)),
    })),
  ];

  function choose(option) {
    if (!option || option.why) return;
    close();
    option.run();
  }

  // Enter may come before the search has answered.
  const isEntered = useRef(false);
  useLayoutEffect(() => {
    list.current.children[place]?.scrollIntoView({ block: "nearest" });
    if (!(isEntered.current && (isFresh || options.length > 0))) return;
    isEntered.current = false;
    choose(options[place]);
  });

  function onkeydown(event) {
    const by = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (event.key === "Escape") close();
    if (by === undefined) return;
    event.preventDefault();
    isEntered.current = by === 0;
    setState((now) => ({
      ...now,
      place: by ? (now.place + by + options.length) % options.length || 0 : now.place,
    }));
  }

  const box = { role: "combobox", "aria-expanded": "true", "aria-controls": "choices" };
  return [
    h("input", {
      ...box,
      type: "search",
      autofocus: true,
      autocomplete: "off",
      placeholder: "Search for an item, or type a command",
      "aria-label": "Search and commands",
      "aria-activedescendant": options.length > 0 && `choice-${place}`,
      oninput: ({ target }) => setState({ text: target.value, place: 0 }),
      onkeydown,
    }),
    h(
      "div.options",
      {
        id: "choices",
        role: "listbox",
        "aria-label": "Choices",
        tabindex: 0,
        ref: list,
        hidden: options.length === 0,
      },
      options.map((option, n) =>
        h(
          "div.row",
          {
            id: `choice-${n}`,
            role: "option",
            "aria-selected": String(n === place),
            "aria-disabled": Boolean(option.why),
            onclick: () => choose(option),
          },
          option.content,
        ),
      ),
    ),
    error && h("div.hint", { role: "alert" }, reasons(error)),
    isFresh && !error && options.length === 0 && h("p.hint.dim", "Nothing has all those words."),
    h("p.hint.dim.keys", "In a view, j and k go from row to row, and Ctrl-Enter sends a form."),
  ];
}

const commandLine = ({ name, key, why }) => [
  h("span.title.clip", name, why && h("span.dim", ` ${why}`)),
  key && h("kbd", key),
];
