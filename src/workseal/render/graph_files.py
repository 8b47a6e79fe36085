"""A graph as GraphML or as node-link JSON, for graph tools.

Both are written a line at a time and in ASCII, so no size, locale or terminal can harm them.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from workseal.client import Edge, Item, PlainItem

Parts = Iterable[PlainItem | Edge]  # Every item, and then the edges.

# Each attribute of a node, with its type in GraphML.
_ATTRIBUTES: dict[str, tuple[str, Callable[[PlainItem], Any]]] = {
    "label": ("string", lambda item: item.title),  # Gephi shows this,
    "name": ("string", lambda item: item.title),  # and Cytoscape this.
    "summary": ("string", lambda item: item.summary),
    "description": ("string", lambda item: item.description),
    "type": ("string", lambda item: item.type),
    "role": ("string", lambda item: item.role),
    "outcome": ("string", lambda item: item.outcome),
    "statusLabel": ("string", lambda item: item.status_label),
    "isReady": ("boolean", lambda item: item.is_ready if isinstance(item, Item) else None),
    "priority": ("int", lambda item: item.priority),
    "complexity": ("int", lambda item: item.complexity),
    "tags": ("string", lambda item: item.tags),
    "traits": ("string", lambda item: item.traits),
    "metadata": ("string", lambda item: item.metadata),
    "createdAt": ("string", lambda item: _time(item.created_at)),
    "updatedAt": ("string", lambda item: _time(item.updated_at)),
    "finishedAt": ("string", lambda item: _time(item.finished_at)),
    "notBefore": ("string", lambda item: _time(item.not_before)),
    "origin": ("string", lambda item: item.origin),
    "createdBy": ("string", lambda item: item.attribution.actor_name),
    "verdict": ("string", lambda item: item.attribution.verdict),
    "withdrawn": ("boolean", lambda item: item.attribution.withdrawn),
}
# By their ids in GraphML. Each holds the edge's kind.
_EDGE_ATTRIBUTES = {"kind": "kind", "edgelabel": "label", "interaction": "interaction"}

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_PLAIN = re.compile('[^ -~]|[&<>"]')


def graphml_lines(parts: Parts, depths: Mapping[str, int]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for name, (kind, _) in _ATTRIBUTES.items():
        yield _key(name, "node", name, kind)
    if depths:
        yield _key("depth", "node", "depth", "int")
    for key, name in _EDGE_ATTRIBUTES.items():
        yield _key(key, "edge", name, "string")
    yield '  <graph edgedefault="directed">'
    for number, part in enumerate(parts):
        if isinstance(part, Edge):
            ends = f'source="{_xml(part.from_id)}" target="{_xml(part.to_id)}"'
            data = _data(dict.fromkeys(_EDGE_ATTRIBUTES, part.kind))
            yield f'    <edge id="edge {number}" {ends}>{data}</edge>'
        else:
            yield f'    <node id="{_xml(part.id)}">{_data(_attributes(part, depths))}</node>'
    yield "  </graph>"
    yield "</graphml>"


def json_lines(parts: Parts, depths: Mapping[str, int]) -> Iterator[str]:
    yield '{"directed": true, "multigraph": true, "graph": {}, "nodes": ['
    comma, has_edges = " ", False
    for part in parts:
        if isinstance(part, Edge):
            if not has_edges:
                yield '], "edges": ['
                comma, has_edges = " ", True
            ends = {"source": part.from_id, "target": part.to_id}
            yield comma + json.dumps(ends | {"key": part.kind, "kind": part.kind})
        else:
            yield comma + json.dumps({"id": part.id} | _attributes(part, depths))
        comma = ","
    yield "]}" if has_edges else '], "edges": []}'


def _attributes(item: PlainItem, depths: Mapping[str, int]) -> dict[str, Any]:
    """The parent's id is not among them, since the reader may not see the parent."""
    values = {name: read(item) for name, (_, read) in _ATTRIBUTES.items()}
    values["depth"] = depths.get(item.id)
    return {name: value for name, value in values.items() if value is not None}


def _time(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


def _key(key: str, owner: str, name: str, kind: str) -> str:
    return f'  <key id="{key}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>'


def _data(values: Mapping[str, Any]) -> str:
    texts = {key: _text(key, value) for key, value in values.items()}
    return "".join(f'<data key="{key}">{_xml(text)}</data>' for key, text in texts.items() if text)


def _text(key: str, value: Any) -> str:
    """GraphML has no lists and no objects."""
    if isinstance(value, tuple):
        return ",".join(value)
    is_text = isinstance(value, str) and key != "metadata"
    return value if is_text else json.dumps(value, ensure_ascii=False)


def _xml(text: str) -> str:
    """Escape text. What XML can't hold at all is spelt out, as on a terminal."""
    text = _NOT_IN_XML.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    return _NOT_PLAIN.sub(lambda found: f"&#{ord(found[0])};", text)
