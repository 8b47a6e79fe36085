"""Which query loads what a working set asks for."""

from workseal.engine.prefetch import Keys, Load, history_kinds
from workseal.engine.storage import Queries
from workseal.graph import queries
from workseal.records.declaration import Index
from workseal.records.rows import Row

# The one that every batch begins with. The others are kept apart, so that it stays light.
FIRST = "write/load"

_QUERIES = {
    FIRST: (
        *(Load.ITEM, Load.OUTGOING, Load.EARLY_OUTGOING, Load.LIVE_CLAIMS),
        *(Load.ACTOR, Load.NOTE, Load.RECEIPT),
    ),
    "write/load_more": (
        *(Load.SUBTREE, Load.OPEN_CHILDREN, Load.INCOMING, Load.BETWEEN),
        *(Load.TEXT, Load.ACTOR_NAME, Load.USED_ID),
    ),
    "write/load_trust": (
        *(Load.WORKERS_BELOW, Load.SPONSORED, Load.OPEN_CLAIMS, Load.NOTE_BY_ID, Load.VERSIONS),
        *(Load.TOMBSTONE, Load.EVENT, Load.HISTORY, Load.REMOVALS, Load.LIVE_SPONSORED),
    ),
    "write/load_fleet": (Load.FLEET, Load.MAIL),
}


def take_parameters(query: str, keys: Keys) -> Row:
    """Remove from `keys` what this query loads, and return that as its parameters."""
    parameters: Row = {load.value: keys.pop(load) for load in _QUERIES[query] if load in keys}
    if Load.HISTORY in parameters:
        parameters["history_kinds"] = sorted(history_kinds())
    return parameters


async def load(source: Queries, keys: Keys) -> list[Row]:
    """`source` supplies `$workspace`."""
    loaded, keys = [], dict(keys)
    for query in _QUERIES:
        if parameters := take_parameters(query, keys):
            loaded += await source.rows(query, limit=0, **parameters)
    for index, values in keys.items():
        assert isinstance(index, Index), f"No query loads {index}."
        name = queries.for_kind("records/load", index.kind, index.field)
        [row] = await source.rows(name, keys=values)
        loaded.append({index.kind.name: row["records"]})
    return loaded
