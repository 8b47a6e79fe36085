"""Fills in `{{name}}` in a plan. It works on the parsed values, so a value can never be YAML."""

import re
from collections.abc import Mapping
from dataclasses import replace

from workseal.text.yaml_tree import Faults, List, Map, Node, Scalar

# After a `$` it is another program's, as in a GitHub workflow.
VARIABLE = re.compile(r"(?<!\$)\{\{ *(\w+) *\}\}")


def filled(tree: Node, values: Mapping[str, str], faults: Faults) -> Node:
    """A variable with no value is a fault, and so is a value that no variable takes."""
    used: set[str] = set()

    def fill(node: Node) -> Node:
        match node:
            case List():
                return replace(node, items=tuple(map(fill, node.items)))
            case Map():
                return replace(node, entries={k: fill(v) for k, v in node.entries.items()})
            case Scalar(value=str()) if names := VARIABLE.findall(node.text):
                used.update(names)
                for name in dict.fromkeys(name for name in names if name not in values):
                    faults.add(node.line, f"{name} has no value", f"Add --var {name}=VALUE.")
                text = VARIABLE.sub(lambda found: values.get(found[1], found[0]), node.text)
                return replace(node, text=text, value=text)
        return node

    whole = fill(tree)
    for name in values.keys() - used:
        faults.add(tree.line, f"nothing in it uses {{{{{name}}}}}", "Check the spelling in --var.")
    return whole
