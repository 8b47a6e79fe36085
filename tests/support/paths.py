"""Every path that a read can take, worked out from the schema."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from math import inf

from graphql import get_named_type, is_leaf_type, parse

from workseal.refusals import Refusal
from workseal.server.limits import Shape

# Arguments that only cut a list short or order it. Left out, they hide nothing that was planted.
PAGING = {"first", "after", "order"}
# These are followed to every path's end, from every item. What any other root field adds is its
# rows and a reader of its own, and a fault in those shows within a few records.
DEEP = {"Query.items"}
NEAR, NEAR_AN_ITEM = 3, 1


@dataclass
class Step:
    name: str  # Such as Item.notes.
    call: str  # The field with its arguments.
    gives: str
    below: dict = field(default_factory=dict)  # By name in the answer.

    def __str__(self):
        inner = " ".join(
            str(step) if step.name.endswith(f".{key}") else f"{key}: {step}"
            for key, step in self.below.items()
        )
        return f"{self.call} {{ {inner or '__typename'} }}" if self.gives else self.call

    def parts(self):
        """Steps that each fit in one request, and that together select all that this one does."""
        if _fits(self):
            return [self]
        return [part for half in self._halves() for part in half.parts()]

    def _halves(self):
        """Each keeps the scalars on its way down, so that its records are whole."""
        deep = [key for key, s in self.below.items() if any(i.gives for i in s.below.values())]
        if len(deep) == 1:
            halves = [{deep[0]: half} for half in self.below[deep[0]]._halves()]
        else:
            assert deep, f"{self.name} is too large for a request, and can't be split."
            halves = [{}, {}]
            for key in sorted(deep, key=lambda key: -len(str(self.below[key]))):
                min(halves, key=lambda half: len("".join(map(str, half.values()))))[key] = (
                    self.below[key]
                )
        shallow = {key: step for key, step in self.below.items() if key not in deep}
        return [replace(self, below=deepcopy(shallow) | half) for half in halves]

    def drop(self, path):
        """Stop selecting the field at this path of an answer."""
        key, *rest = (part for part in path if isinstance(part, str))
        if rest and key in self.below:
            self.below[key].drop(rest)
        else:
            self.below.pop(key, None)

    def records(self, value):
        """Each object in this step's answer, at any depth, with the step that gave it."""
        if isinstance(value, list):
            for row in value:
                yield from self.records(row)
        elif self.gives and value is not None:
            yield self, value
            for key, step in self.below.items():
                yield from step.records(value[key])


def _fits(step):
    document = parse(f"{{ root: {step} }}", no_location=True)
    try:
        Shape(document).check_cost(document.definitions[0], {})
    except Refusal:
        return False
    return True


class Paths:
    """`arguments` gives the ways to call each field that takes any: GraphQL text, by field."""

    def __init__(self, schema, arguments, left_out):
        self.schema, self.arguments, self.left_out = schema, arguments, left_out

    def fields(self):
        kinds = (k for k in self.schema.type_map.values() if not k.name.startswith("__"))
        return {
            f"{kind.name}.{name}": definition
            for kind in kinds
            for name, definition in getattr(kind, "fields", {}).items()
            if hasattr(definition, "args")
        }

    def unknown_arguments(self):
        """Those that are neither given in some call nor said to be harmless."""
        return [
            f"{name}({argument})"
            for name, definition in self.fields().items()
            for argument in definition.args
            if argument not in PAGING | self._given(name) | self.left_out.get(name, set())
        ]

    def _given(self, name):
        calls = (parse(f"{{ f({text}) }}") for text in self.arguments.get(name, ()) if text)
        nodes = (call.definitions[0].selection_set.selections[0] for call in calls)
        return {argument.name.value for node in nodes for argument in node.arguments}

    def step(self, name, arguments, above=(), opened=None, reach=None):
        """A field and all below it.

        A path ends, with its scalars, at a type that it has passed or a field that another opened.
        """
        opened = set() if opened is None else opened
        owner, short = name.split(".")
        if reach is None:
            reach = inf if name in DEEP else NEAR
        kind = get_named_type(self.schema.type_map[owner].fields[short].type)
        call = f"{short}({arguments})" if arguments else short
        if is_leaf_type(kind):
            return Step(name, call, gives="")
        step = Step(name, call, kind.name)
        is_page = kind.name.endswith(("Connection", "DigestPart"))
        source = above[-1] if short == "nodes" else name  # Rows count for the field of their page.
        reach -= not is_page
        if kind.name == "Item" and reach < inf:
            reach = min(reach, NEAR_AN_ITEM)
        is_last = not is_page and (kind.name in above or source in opened or not reach)
        if not is_page and reach:
            opened.add(source)
        passed = (*above, name if is_page else kind.name)
        for inner, definition in kind.fields.items():
            if is_last and not is_leaf_type(get_named_type(definition.type)):
                continue
            for n, given in enumerate(self.arguments.get(f"{kind.name}.{inner}", [""])):
                below = self.step(f"{kind.name}.{inner}", given, passed, opened, reach)
                step.below[f"{inner}{n or ''}"] = below
        return step
