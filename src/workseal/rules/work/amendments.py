"""Adding to and removing from an item's lists and metadata, where a patch would replace them."""

from collections.abc import Mapping, Sequence
from typing import Any

from workseal.refusals import Obstacle, invalid
from workseal.rules import values
from workseal.rules.work.items import Item, check_links, check_names
from workseal.rules.work.overlaps import check_paths

_LISTS = {"tags": check_names, "traits": check_names, "links": check_links, "paths": check_paths}
AMENDMENTS = frozenset(
    f"{verb}_{name}" for verb in ("add", "remove") for name in (*_LISTS, "metadata")
)


def check_amendments(patch: Mapping[str, Any]) -> list[Obstacle | None]:
    added = patch.get("add_metadata")
    return [
        *(
            check(f"patch.{verb}{name.title()}", patch.get(f"{verb}_{name}") or ())
            for verb in ("add", "remove")
            for name, check in _LISTS.items()
        ),
        values.metadata("patch.addMetadata", added)
        if isinstance(added, dict | None)
        else invalid("patch.addMetadata", "must be a JSON object"),
    ]


def amends_text(patch: Mapping[str, Any]) -> bool:
    """Whether it needs the item's long fields."""
    return amends_metadata(patch) or bool(patch.get("add_links") or patch.get("remove_links"))


def amends_metadata(patch: Mapping[str, Any]) -> bool:
    return bool(patch.get("add_metadata") or patch.get("remove_metadata"))


def metadata_has_no_keys(item: Item, metadata: Any, patch: Mapping[str, Any]) -> Obstacle | None:
    if not amends_metadata(patch) or isinstance(patch.get("metadata", metadata), dict | None):
        return None
    problem = "is not a JSON object, so it has no keys to add or remove"
    return invalid(f"The metadata of {item.id}", problem, "Replace it whole.")


def as_replacements(present: Mapping[str, Any], patch: Mapping[str, Any]) -> dict[str, Any]:
    """The patch with whole new values alone. Replacing comes first, then removing, then adding.

    `present` has the item's tags, traits, links, paths and metadata.
    """
    fields = {name: value for name, value in patch.items() if name not in AMENDMENTS}
    for name in _LISTS:
        added, removed = patch.get(f"add_{name}") or (), patch.get(f"remove_{name}") or ()
        if added or removed:
            fields[name] = _amended(fields.get(name, present[name]) or (), removed, added)
    before = fields.get("metadata", present["metadata"])
    if amends_metadata(patch) and (before or patch.get("add_metadata")):
        gone = set(patch.get("remove_metadata") or ())
        keys = before if isinstance(before, dict) else {}  # It can differ after a withdrawal.
        kept = {key: value for key, value in keys.items() if key not in gone}
        fields["metadata"] = _merged(kept, patch.get("add_metadata") or {})
    return fields


def as_logged(changes: Mapping[str, Any], patch: Mapping[str, Any]) -> dict[str, Any]:
    """The changes, with each field that was only amended given as its amendments.

    Logging its whole new value would repeat what others wrote, under this caller's name, and a
    withdrawal of theirs would then not remove it.
    """
    logged = {name: value for name, value in changes.items() if name in patch}
    for name in sorted(AMENDMENTS):
        if patch.get(name) and name.partition("_")[2] in changes.keys() - patch.keys():
            logged[name] = patch[name]
    return logged


def _amended(names: Sequence[str], removed: Sequence[str], added: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*(name for name in names if name not in removed), *added]))


def _merged(old: Any, new: Any) -> Any:
    """Two objects are merged key by key, at any depth. Otherwise the new value wins."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}
