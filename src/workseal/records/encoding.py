"""From the core records to the properties of nodes and edges. docs/graph-model.md lists them."""

import orjson

from workseal.records import indexing
from workseal.records.indexing import Kind
from workseal.records.rows import Row, for_create, plain
from workseal.rules.documents import dumped
from workseal.rules.events import Event, EventKind
from workseal.rules.memory.memories import Memory
from workseal.rules.receipts import Receipt
from workseal.rules.trust.actors import Actor
from workseal.rules.work import lanes, readiness
from workseal.rules.work.dependencies import Dependency
from workseal.rules.work.item_history import FIELD_WRITES
from workseal.rules.work.items import Item, ItemText
from workseal.rules.work.metadata import pairs_in
from workseal.rules.work.notes import Note
from workseal.rules.workspaces import Workspace

# Bookkeeping that is not stored while it is empty or zero. Neo4j's cost of writing a node grows
# with the square of its properties.
_SPARSE = (
    "paths",
    "workers",
    "submitted_seq",
    "round_seq",
    "drops",
    "leased",
    "waiting_for",
    "closed_gates",
    "children",
    "open_children",
    "done_children",
    "gates",
)

# For each kind of event, its properties that repeat a fact, with the name of that fact.
_FROM_FACTS: dict[str, dict[str, str]] = {
    EventKind.ITEM_ADVANCED: {
        "trigger": "trigger",
        "from_role": "from",
        "to_role": "to",
        "caused_by": "causedBy",
    },
    # Undeleting looks for these from either end.
    EventKind.DEPENDENCY_REMOVED: {"from_id": "from"},
    EventKind.WITHDRAWAL_RESTORED: {"withdrawal_seq": "revocation"},
    # A walk in the past looks for an item's former children.
    **{kind: {"parent_id": "parentId"} for kind in FIELD_WRITES},
}


def item(record: Item) -> Row:
    claim = record.claim
    row = record._asdict()
    del row["claim"], row["attribution"]
    return (
        row
        | record.attribution._asdict()
        | {name: None for name in _SPARSE if not row[name]}
        | {
            "rank": readiness.rank(record),
            "lane": lanes.key(lanes.Lane.of(record)),
            "holder_id": claim and claim.actor_id,
            "claim_seq": claim and claim.seq,
            "claimed_at": claim and claim.claimed_at,
            "claim_expires_at": claim and claim.expires_at,
        }
    )


def item_text(workspace: str, record: Item, text: ItemText) -> Row:
    metadata = None if text.metadata is None else orjson.dumps(text.metadata).decode()
    words = indexing.of_item(workspace, record.id, record.title, record.tags, text)
    derived = {"metadata": metadata, "metadata_pairs": metadata_pairs(text.metadata)}
    return plain(text) | words | derived | {"links": text.links or None}


def metadata_pairs(metadata: object) -> list[str] | None:
    return list(pairs_in(metadata)) or None


def note(workspace: str, record: Note) -> Row:
    is_current = record.attribution.trusted and record.superseded_by_id is None
    current_key = record.key if is_current else None
    is_memory = isinstance(record, Memory)
    words = indexing.of_note(workspace, record.body, Kind.MEMORY if is_memory else Kind.NOTE)
    under = {"under": record.subject_id} if is_memory else {}
    return plain(record) | words | under | {"current_key": current_key}


def dependency(record: Dependency) -> Row:
    ends = {"from_id": record.from_id, "to_id": record.to_id, "kind": str(record.kind)}
    return ends | for_create(plain(record, *ends))


def event(record: Event) -> Row:
    seal = plain(record.seal) if record.seal else {}
    return plain(record, "seal") | seal | from_facts(record.kind, record.facts)


def from_facts(kind: str, facts: str) -> Row:
    """The facts of an event that are also properties, since Cypher can't read JSON."""
    if (names := _FROM_FACTS.get(kind)) is None:
        return {}
    values = orjson.loads(facts)
    return {name: values.get(fact) for name, fact in names.items()}


def review(seq: int, kind: str, facts: str) -> Row | None:
    """If the event is the review of a note, what its REVIEWED edge needs."""
    if kind != EventKind.NOTE_REVIEWED:
        return None
    values = orjson.loads(facts)
    return {"seq": seq, "note_id": values["noteId"], "decision": values["decision"]}


def briefing(record: Event) -> Row | None:
    """The notes and memories that an attempt was briefed with, for its BRIEFED_WITH edges."""
    detail = record.detail if record.kind == EventKind.ATTEMPT_UPDATED else {}
    ids = detail.get("briefedWith")
    return {"attempt_id": detail["attemptId"], "note_ids": ids} if ids else None


def leaked_key(record: Event) -> Row | None:
    """The key that this event bars from every workspace, if it does."""
    detail = record.detail if record.kind == EventKind.ACTOR_REVOKED else {}
    return {"id": detail["id"], "at": detail["compromisedAt"]} if detail.get("everywhere") else None


def reliance(record: Event) -> Row | None:
    """What a move relied on, for its RELIED_ON edges."""
    detail = record.detail if record.kind == EventKind.ITEM_ADVANCED else {}
    words = {"note_ids": detail.get("reliedOn"), "event_seqs": detail.get("reliedOnEvents")}
    return {"seq": record.seq, **words} if any(words.values()) else None


def mail(record: Event) -> Row | None:
    """Where an inbox note, a message or an acknowledgement is filed."""
    match record.kind:
        case EventKind.INBOX_SENT:
            return {"seq": record.seq, "to_id": record.item_id}
        case EventKind.MESSAGE_SENT:
            detail = record.detail
            channel_id, speaker = detail["channelId"], detail.get("speaker")
            return {"seq": record.seq, "channel_id": channel_id, "speaker": speaker}
        case EventKind.INBOX_ACKNOWLEDGED | EventKind.MESSAGE_ACKNOWLEDGED:
            detail = record.detail
            return {"seq": record.seq, "seqs": detail["events"], "party": detail.get("party")}
    return None


def actor(record: Actor) -> Row:
    return plain(record, "is_scope_sound")


def receipt(record: Receipt) -> Row:
    return plain(record) | {"results": orjson.dumps(record.results).decode()}


def workspace(record: Workspace) -> Row:
    under_way = [dumped(each) for each in record.withdrawals]
    withdrawals = orjson.dumps(under_way).decode() if under_way else None
    large_change = record.large_change and orjson.dumps(dumped(record.large_change)).decode()
    as_text = {"withdrawals": withdrawals, "large_change": large_change}
    return plain(record, "config_text") | {"config": record.config_text} | as_text
