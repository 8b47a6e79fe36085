"""Who may write protected state, which writes make sense, and how large it may grow."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

import orjson

from workseal.refusals import Checks, Code, Obstacle, invalid, listed, not_found, too_large
from workseal.rules import values
from workseal.rules.config.model import StateLimits
from workseal.rules.documents import dumped
from workseal.rules.fleet.task_states import (
    Action,
    ActionStatus,
    Authority,
    Completion,
    Delta,
    Source,
    StateNote,
    TaskState,
    applied,
)
from workseal.rules.trust.actors import Access, Actor, ActorKind
from workseal.rules.work.items import Item, only_holder
from workseal.text.tokens import tokens_in

MOST_CONFLICTS = 20
MOST_PARTS = 2_000

_ENDED = (ActionStatus.COMPLETED, ActionStatus.FAILED, ActionStatus.SKIPPED, ActionStatus.CANCELLED)
_FIXED = ("tool_name", "call_id", "run_id", "started_at", "timeout_ms")


def is_host(actor: Actor) -> bool:
    return actor.kind is not ActorKind.AGENT and actor.has(Access.MAINTAIN)


def only_host(actor: Actor) -> Obstacle | None:
    if is_host(actor):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{actor.name} is an AGENT, and no agent writes a host's state.",
        remedy="Propose it with `proposeTaskState`, for a PERSON or a HOST to adopt.",
    )


def may_escape_notes(actor: Actor, doing: str, states: Iterable[TaskState]) -> Obstacle | None:
    """Only a host may free an item from a host's notes. `states` are those that it would escape."""
    binding = [
        state.item_id
        for state in states
        if any(note.is_active and note.authority is Authority.HOST for note in state.notes)
    ]
    if is_host(actor) or not binding:
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{doing} would shed the host's notes on {listed(binding)}, "
        f"and {actor.name} is an AGENT.",
        remedy="Ask a PERSON or a HOST with MAINTAIN to do it.",
        ids=tuple(binding),
    )


def holder_or_host(actor: Actor, item: Item, now: datetime) -> Obstacle | None:
    return None if is_host(actor) else only_holder(actor, item, now, "Adding to protected state")


def revision_differs(state: TaskState, expected: int | None) -> Obstacle | None:
    if expected in (None, state.revision):
        return None
    return Obstacle(
        Code.STATE_CONFLICT,
        message=f"The state of {state.item_id} is at revision {state.revision}, not {expected}.",
        remedy="Read it again, and decide whether your change still applies.",
        ids=(state.item_id,),
    )


def check_note(note: StateNote) -> Checks:
    at = f"The note {note.id[:128]!r}: "
    yield values.short_text(f"{at}id", note.id, 128)
    yield values.short_text(f"{at}text", note.text, 2_000)
    yield values.short_text(f"{at}uncertainty", note.uncertainty, 400)
    yield from check_source(at, note.source)
    links = (note.supersedes, *note.conflicts_with[:MOST_CONFLICTS])
    yield from (values.short_text(f"{at}a link", link, 128) for link in links)
    if len(note.conflicts_with) > MOST_CONFLICTS:
        yield too_large(f"{at}conflictsWith", f"{MOST_CONFLICTS} notes", "Name fewer.")
    if note.id in links:
        yield invalid(f"{at}a link", "names the note itself")
    if note.supersedes is not None and note.authority is not Authority.HOST:
        yield invalid(f"{at}supersedes", "is for a host's note", "Use conflictsWith.")


def check_source(at: str, source: Source) -> Checks:
    yield values.short_text(f"{at}source.label", source.label, 400)
    yield values.short_text(f"{at}source.turnId", source.turn_id, 256)
    yield values.short_text(f"{at}source.evidence", source.evidence, 2_000)


def check_action(action: Action) -> Checks:
    at = f"The action {action.execution_id[:256]!r}: "
    names = (action.execution_id, action.tool_name, action.call_id, action.run_id)
    for field, name in zip(("executionId", "toolName", "callId", "runId"), names, strict=True):
        yield values.short_text(at + field, name, 256)
    yield values.short_text(f"{at}evidence", action.evidence, 2_000)
    yield values.within(f"{at}durationMs", action.duration_ms, 0, values.LARGEST_INT)
    yield values.within(f"{at}timeoutMs", action.timeout_ms, 0, values.LARGEST_INT)
    if action.execution_started and action.completion is Completion.NOT_STARTED:
        yield invalid(f"{at}executionStarted", "can't go with NOT_STARTED")
    if (action.status is None) != (action.status_source is None):
        yield invalid(f"{at}status", "and statusSource go together")
    if action.status_source:
        yield from check_source(at, action.status_source)


def too_many_parts(delta: Delta) -> Obstacle | None:
    lists = (
        delta.notes,
        delta.resolve,
        delta.confirm_actions,
        delta.prune_notes,
        delta.prune_actions,
    )
    is_over = any(len(parts) > MOST_PARTS for parts in lists)
    return too_large("A list of the change", f"{MOST_PARTS:,} entries") if is_over else None


def check_delta(delta: Delta) -> Checks:
    """The faults in a write that can be found without the state."""
    for note in delta.notes:
        yield from check_note(note)
    for confirmation in delta.confirm_actions:
        yield from check_source(
            f"The confirmation of {confirmation.execution_id[:256]!r}: ", confirmation.source
        )
    if delta.receipt:
        yield from check_action(delta.receipt)
    yield values.metadata("association", delta.association)


def misfits(state: TaskState, delta: Delta) -> Checks:
    """Why a write doesn't fit the state. Each part is checked as the parts before it leave that."""
    notes = {note.id: note for note in state.notes}
    for new in delta.notes:
        yield from _note_misfits(notes, new)
        if old := notes.get(new.supersedes or ""):
            notes[old.id] = replace(old, is_active=False)
        notes[new.id] = new
    actions = {action.execution_id: action for action in state.actions}
    if delta.receipt and (earlier := actions.get(delta.receipt.execution_id)):
        yield _rewrites_history(earlier.receipt, delta.receipt)
    named_actions = (
        *(confirmation.execution_id for confirmation in delta.confirm_actions),
        *delta.prune_actions,
    )
    yield from (
        not_found("state note", i) for i in delta.resolve + delta.prune_notes if i not in notes
    )
    yield from (not_found("action", i) for i in named_actions if i not in actions)

    unpruned = applied(state, replace(delta, prune_notes=(), prune_actions=()), 0)
    for note in unpruned.notes:
        if note.is_active and note.id in delta.prune_notes:
            yield invalid("prune", f"names the active note {note.id!r}", "Resolve it too.")
    for action in unpruned.actions:
        if action.status not in _ENDED and action.execution_id in delta.prune_actions:
            problem = f"names {action.execution_id!r}, which is not confirmed as ended"
            yield invalid("prune", problem, f"Confirm it as one of {', '.join(_ENDED)}.")


def _note_misfits(notes: dict[str, StateNote], new: StateNote) -> Checks:
    if new.id in notes:
        message = f"There is already a state note {new.id!r}."
        yield Obstacle(Code.CONFLICT, message, "Give it a new id, and supersede that.", (new.id,))
    links = filter(None, (new.supersedes, *new.conflicts_with))
    yield from (not_found("state note", link) for link in links if link not in notes)
    old = notes.get(new.supersedes or "")
    if old and not (old.is_active and old.category is new.category):
        yield invalid(f"The note {new.id!r}", "can supersede only an active note of its category")


def _rewrites_history(old: Action, new: Action) -> Obstacle | None:
    if old.completion is Completion.SETTLED and replace(new, evidence=old.evidence) != old:
        problem = "is settled, so only its evidence may change"
    elif any(getattr(old, name) != getattr(new, name) for name in _FIXED):
        problem = "keeps its toolName, callId, runId, startedAt and timeoutMs"
    elif (old.execution_started and not new.execution_started) or (
        old.completion is Completion.UNKNOWN and new.completion is Completion.NOT_STARTED
    ):
        problem = "may have started, and can't become unstarted"
    else:
        return None
    return invalid(f"The action {old.execution_id!r}", problem, "Don't repeat the action.")


def rendered(state: TaskState) -> str:
    """What the limits measure. Event numbers are left out, so a restore measures the same."""
    notes = [replace(note, seq=0) for note in state.notes]
    actions = [replace(action, status_seq=0) for action in state.actions]
    parts = [dumped(record, sparse=True) for record in (*notes, *actions)]
    return orjson.dumps([state.association, *parts]).decode()


def over_capacity(
    before: TaskState, state: TaskState, limits: StateLimits, writer: Actor
) -> Obstacle | None:
    """Half of each limit is kept for the host, so that an agent can't crowd it out.

    A state that is already over a limit may shrink without yet fitting.
    """
    if excess := _excess(before, state, limits, 1):
        whose = "The state"
    elif not is_host(writer) and (
        excess := _excess(_unconfirmed(before), _unconfirmed(state), limits, 2)
    ):
        whose = "The holder's half of the state"
    else:
        return None
    return Obstacle(
        Code.STATE_CAPACITY,
        message=f"{whose} of {state.item_id} would be over its limit of {excess}.",
        remedy="Have a host resolve and prune in one write. Don't repeat an action because of it.",
        ids=(state.item_id,),
    )


def _unconfirmed(state: TaskState) -> TaskState:
    notes = tuple(note for note in state.notes if note.authority is not Authority.HOST)
    return TaskState(state.item_id, notes=notes, actions=tuple(a.receipt for a in state.actions))


def _excess(before: TaskState, after: TaskState, limits: StateLimits, parts: int) -> str | None:
    units = {"notes and actions": limits.records, "tokens": limits.tokens, "bytes": limits.size}
    for (unit, limit), old, new in zip(units.items(), _size(before), _size(after), strict=True):
        if new > max(limit // parts, old):
            return f"{limit // parts:,} {unit}"
    return None


def _size(state: TaskState) -> tuple[int, int, int]:
    text = rendered(state)
    return len(state.notes) + len(state.actions), tokens_in(text), len(text.encode())
