"""The kinds of fact that a command can name, so that a whole batch loads them together."""

from collections.abc import Hashable, Iterable
from enum import StrEnum


class Fact(StrEnum):
    """Each value is a parameter of one of the queries in `LOADS`."""

    ITEM = "item"  # By id, with its ancestors.
    OUTGOING = "outgoing"  # An item's dependencies that lead away, and the items at their end.
    EARLY_OUTGOING = "early_outgoing"  # Those of them that can be met before it finishes.
    HOLDINGS = "holdings"  # The items that an actor holds, if it has a limit.
    ACTOR = "actor"
    NOTE = "note"  # The current verified note, by item id and key.
    RECEIPT = "receipt"

    SUBTREE = "subtree"
    OPEN_CHILDREN = "open_children"
    WORKERS_BELOW = "workers_below"  # The parties that worked on anything below an item.
    INCOMING = "incoming"
    BETWEEN = "between"  # The dependencies from one item to another.
    TEXT = "text"
    ACTOR_NAME = "actor_name"
    USED_ID = "used_id"  # Whether an item has, or ever had, this id.

    GATE = "gate"
    GATES_ON = "gates_on"
    LEASES = "leases"  # Those on a resource that have not been closed.
    PLAN = "plan"

    SPONSORED = "sponsored"  # The actors that an actor enrolled or delegated to.
    CLAIMED = "claimed"  # Every item with an actor's unclosed claim.
    NOTE_BY_ID = "note_by_id"
    VERSIONS = "versions"  # Every note under an item id and key.
    TOMBSTONE = "tombstone"  # Rejected notes, by item id and tombstone.
    EVENT = "event"
    HISTORY = "history"  # The events that wrote an item or its parts, or reviewed its notes.
    REMOVALS = "removals"  # The events that removed a dependency which led away from an item.

    AGENT = "agent"  # By its actor's id. Each agent comes with its actor.
    CHANNEL = "channel"  # The agent that has this channel.
    FLEET = "fleet"  # The agents of a role that have not been revoked.
    ORCHESTRATION = "orchestration"
    TASK_STATE = "task_state"
    MAIL = "mail"  # An event, with those that acknowledge it.

    # Not a parameter: it stands for an ITEM with the NOTE of each key that a gate might ask for.
    CHECKS = "checks"


LOAD = "write/load"
LOADS = {
    LOAD: (
        Fact.ITEM,
        Fact.OUTGOING,
        Fact.EARLY_OUTGOING,
        Fact.HOLDINGS,
        Fact.ACTOR,
        Fact.NOTE,
        Fact.RECEIPT,
    ),
    "write/load_more": (
        Fact.SUBTREE,
        Fact.OPEN_CHILDREN,
        Fact.INCOMING,
        Fact.BETWEEN,
        Fact.TEXT,
        Fact.ACTOR_NAME,
        Fact.USED_ID,
    ),
    "write/load_workflow": (Fact.GATE, Fact.GATES_ON, Fact.LEASES, Fact.PLAN),
    "write/load_trust": (
        Fact.WORKERS_BELOW,
        Fact.SPONSORED,
        Fact.CLAIMED,
        Fact.NOTE_BY_ID,
        Fact.VERSIONS,
        Fact.TOMBSTONE,
        Fact.EVENT,
        Fact.HISTORY,
        Fact.REMOVALS,
    ),
    "write/load_team": (
        Fact.AGENT,
        Fact.CHANNEL,
        Fact.FLEET,
        Fact.ORCHESTRATION,
        Fact.TASK_STATE,
        Fact.MAIL,
    ),
}

Wanted = set[tuple[Fact, Hashable]]


def want(fact: Fact, *keys: Hashable) -> Wanted:
    return want_all(fact, keys)


def want_all(fact: Fact, keys: Iterable[Hashable]) -> Wanted:
    return {(fact, key) for key in keys if key is not None}
