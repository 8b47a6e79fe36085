"""A plan written in YAML or JSON: the arguments of `createItems`, with `children` for nesting.

Whatever can be known without the server is checked here, where each value still has its line.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from workseal.importers import plan_items
from workseal.importers.plan_variables import filled
from workseal.rules.values import NAME_LENGTH
from workseal.rules.work import cycles
from workseal.rules.work.cycles import Wait
from workseal.rules.work.dependencies import DependencyKind, Link, check_link
from workseal.rules.work.roles import Role
from workseal.text.yaml_fields import Field
from workseal.text.yaml_tree import Faults, List, cited, parse_yaml

_MAX_BYTES = 4 * 2**20  # That of a request.
_KINDS = {kind.lower().replace("_", "-"): kind for kind in DependencyKind}
_THRESHOLDS = {role.lower(): role for role in Role if role is not Role.BLOCKED}


@dataclass(slots=True)
class PlanFile:
    items: list[dict[str, Any]] = field(default_factory=list)  # With the client's field names.
    links: list[Link] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)  # Where each name is first used.


def read_plan(text: str, name: str, variables: Mapping[str, str] | None = None) -> PlanFile:
    """Parse a plan, or raise a `Refusal` that lists every fault with `name` and its line."""
    faults = Faults(name)
    tree = parse_yaml(text, _MAX_BYTES, faults, is_submitted=True)
    tree = filled(tree, variables, faults) if variables else tree
    root = Field(tree, path="", line=tree.line, faults=faults)
    items = root
    if not isinstance(tree, List):  # A bare list is short for `items`.
        root.has_keys(optional=("items", "dependencies"))
        items = root["items"]

    reader = _Reader()
    for entry in items.items():
        reader.add_item(entry, parent=None)
    for entry in root["dependencies"].items():
        reader.add_dependency(entry)
    faults.require_none()
    if not reader.plan.items:
        root.fault("has no items", "List them under `items:`, each with a `title:`.")
    reader.check_order()
    faults.require_none()
    return reader.plan


class _Reader:
    def __init__(self) -> None:
        self.plan = PlanFile()
        self._defined: dict[str, tuple[str, int]] = {}  # By ref and by id: its ref, and its line.
        self._parents: list[tuple[Field, str, str]] = []
        self._blockers: list[tuple[Field, str, str]] = []

    def add_item(self, entry: Field, parent: str | None) -> None:
        entry.has_keys(
            required=("title",),
            optional=("id", "ref", "parentId", "blockedBy", "children", *plan_items.KEYS),
        )
        item = plan_items.read(entry, self.plan.lines)
        item_id, ref = self._name(entry["id"]), self._name(entry["ref"])
        plan_items.check_id(entry["id"], item_id)
        # Every item needs a ref for its children to use. This one also reads well in a message.
        ref = ref or item_id or f"item {len(self.plan.items) + 1} (line {entry.line})"
        for name in {ref, item_id or ref}:
            if name in self._defined:
                _, line = self._defined[name]
                entry.fault(f"is called {cited(name)}, as is the one on line {line}", "Rename it.")
            self._defined.setdefault(name, (ref, entry.line))

        if (named := self._name(entry["parentId"])) and parent:
            entry["parentId"].fault("can't be given to a child", "Remove it, or move the item out.")
        if parent := parent or named:
            item["parent_id"] = parent
            self._parents.append((entry, parent, ref))
        self.plan.items.append(item | {"id": item_id, "ref": ref})
        for blocker in entry["blockedBy"].items():
            self._link(blocker, Link(self._name(blocker, is_required=True) or "", ref))
        for child in entry["children"].items():
            self.add_item(child, parent=ref)

    def add_dependency(self, entry: Field) -> None:
        entry.has_keys(required=("from", "to"), optional=("kind", "unblockAt"))
        from_id, to_id = (self._name(entry[end], is_required=True) for end in ("from", "to"))
        kind, threshold = DependencyKind.BLOCKS, None
        if not entry["kind"].is_empty:
            kind = entry["kind"].choice(_KINDS, kind)
        if not entry["unblockAt"].is_empty:
            threshold = entry["unblockAt"].choice(_THRESHOLDS, Role.TERMINAL)
        self._link(entry, Link(from_id or "", to_id or "", kind, threshold))

    def check_order(self) -> None:
        """Report cycles.

        The server would too, but by generated ids that the user has never seen.
        """
        waits: list[list[Wait]] = [
            *(cycles.for_parent(self._ref(a), self._ref(b)) for _, a, b in self._parents),
            *(cycles.for_blocker(self._ref(a), self._ref(b)) for _, a, b in self._blockers),
        ]
        places = [place for place, _, _ in (*self._parents, *self._blockers)]
        for index, cycle in cycles.closing_links([], waits).items():
            place, problem = places[index], cycle.message.removesuffix(".")
            place.faults.add(place.line, problem, cycle.remedy, cycle.code)

    def _link(self, place: Field, link: Link) -> None:
        plan_items.report(place, check_link("", link))
        self.plan.links.append(link)
        if link.blocks:
            self._blockers.append((place, link.from_id, link.to_id))

    def _name(self, place: Field, *, is_required: bool = False) -> str | None:
        name = None if place.is_empty and not is_required else place.name(NAME_LENGTH)
        if name is not None:
            self.plan.lines.setdefault(name := name.strip(), place.line)
        return name

    def _ref(self, name: str) -> str:
        """Return an item's ref, given its ref or its id, so that both name the same item."""
        return self._defined[name][0] if name in self._defined else name
