"""Task Orchestrator's stored configurations, merged into the one that a workspace has."""

import io
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML

from workseal.importers.errors import BadRecord
from workseal.importers.orchestrator_tables import Tables
from workseal.importers.reading import Diagnostics
from workseal.importers.records import Record
from workseal.refusals import Refusal, listed
from workseal.rules.config.reader import IGNORED_SECTIONS, MAX_BYTES, read_config
from workseal.text.yaml_tree import Faults, parse_yaml, plain


@dataclass(frozen=True, slots=True)
class _Layer:
    where: str
    yaml: str
    is_global: bool


def read(tables: Tables) -> str | None:
    """Merge the configurations. An earlier project beats a later, and both beat the global one."""
    layers = tables.read("project_config", _project_layer) + _current_layers(tables)
    merged: dict[str, Any] = {}
    taken: list[_Layer] = []
    yaml = None
    # The global one is tried first, since a project's may name traits that only it defines.
    for layer in sorted(layers, key=lambda layer: not layer.is_global):
        with tables.diagnostics.catching_bad_record():
            merged, yaml = _with_layer(merged, taken, layer, tables.diagnostics)
            taken.append(layer)
    return yaml


def _project_layer(row: Record) -> _Layer:
    return _Layer(row.where, row.text("config_yaml") or "", is_global=False)


def _current_layers(tables: Tables) -> list[_Layer]:
    """Return the current global and project configurations of 4.0, which keeps every version."""
    heads = set(tables.read("config_heads", lambda row: row.text("version_id")))

    def current(row: Record) -> _Layer | None:
        if row.text("id") not in heads:
            warning = "every item follows the current configuration, not one that it was pinned to"
            tables.diagnostics.warn(row.where, warning)
        elif row.word("source") != "reset":
            return _Layer(row.where, row.text("yaml") or "", row.word("scope") == "server")
        return None

    return list(filter(None, tables.read("config_versions", current)))


def _with_layer(
    merged: dict[str, Any], taken: list[_Layer], layer: _Layer, diagnostics: Diagnostics
) -> tuple[dict[str, Any], str]:
    """Add a layer, and return the merged sections and their YAML. A sole layer stays as written."""
    try:
        sections = _sections(layer.yaml)
        earlier = [_sections(other.yaml) for other in taken if not other.is_global]
        merged = _overlaid([merged, sections, *reversed(earlier)])
        yaml = _written(merged) if taken else layer.yaml
        read_config(yaml)
    except Refusal as refusal:
        raise BadRecord(layer.where, refusal.obstacles[0].message.removesuffix(".")) from None
    if earlier:
        lost = [
            f"{section}.{name}"
            for section, entries in sections.items()
            if isinstance(entries, dict)
            for name in entries
            if isinstance(merged[section], dict) and merged[section][name] != entries[name]
        ]
        reason = "a second project's configuration is merged, since a workspace has only one"
        diagnostics.skip(layer.where, reason + (f", less {listed(lost, 20)}" if lost else ""))
    return merged, yaml


def _sections(yaml: str) -> dict[str, Any]:
    """Return the sections that Workseal uses, with `note_schemas` as `work_item_schemas`."""
    faults = Faults("The configuration")
    document = plain(parse_yaml(yaml, MAX_BYTES, faults))
    faults.require_none()
    if not isinstance(document, dict):
        read_config(yaml)  # This raises a refusal that says what is wrong.
    sections = {k: v for k, v in document.items() if v is not None and k not in IGNORED_SECTIONS}
    if isinstance(sections.get("note_schemas"), dict):
        older = {name: {"notes": notes} for name, notes in sections.pop("note_schemas").items()}
        return _overlaid([{"work_item_schemas": older}, sections])
    return sections


def _overlaid(layers: list[dict[str, Any]]) -> dict[str, Any]:
    """Merge layers. A later schema, trait or label wholly replaces the one of that name."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for section, entries in layer.items():
            below = merged.get(section)
            are_maps = isinstance(below, dict) and isinstance(entries, dict)
            merged[section] = below | entries if are_maps else entries
    return merged


def _written(sections: dict[str, Any]) -> str:
    yaml, text = YAML(pure=True), io.StringIO()
    yaml.dump(sections, text)
    return text.getvalue()
