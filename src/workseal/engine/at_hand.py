"""The records that a command's answer may need, as far as the working set happens to have them.

It gives only what the trust filter would certainly show the caller. The answer reads the rest.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from workseal.engine.change import Change
from workseal.engine.working_set import WorkingSet
from workseal.records.kinds import ORCHESTRATIONS
from workseal.rules.events import Event
from workseal.rules.fleet.orchestration import Orchestration
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Trust
from workseal.rules.work.items import Item, ItemText
from workseal.rules.work.notes import Note


def at_hand(change: Change, written: Mapping[type, Mapping[Any, Any]]) -> dict[type, Any]:
    """The items that the command touched, and what belongs to them, by type and key."""
    state = change.state
    if change.caller.actor is None or state.workspace.withdrawals:
        return {}
    ids = {*written[Item], *(event.item_id for event in written[Event].values())}
    items = {i.id: i for i in map(state.items.peek, ids) if i and i.trusted and change.sees(i)}
    authors = (state.actors.peek(item.attribution.actor_id or "") for item in items.values())
    orchestrations = state.table(ORCHESTRATIONS)
    return {
        Item: items,
        ItemText: {key: text for key in items if (text := state.texts.peek(key))},
        Orchestration: {key: record for key in items if (record := orchestrations.peek(key))},
        Note: {note.id: note for item in items.values() for note in _notes_on(state, item)},
        Actor: {actor.id: actor for actor in authors if actor},
    }


def _notes_on(state: WorkingSet, item: Item) -> Iterator[Note]:
    """The notes that its gates ask for, if this working set wrote them and so has their bodies."""
    if state.workspace.default_trust is not Trust.APPROVED:
        for rule in state.workflow(item).notes:
            note = state.current_notes.peek((item.id, rule.key))
            if isinstance(note, Note) and note.attribution.trusted:
                yield note
