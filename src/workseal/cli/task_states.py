"""`state`."""

from collections.abc import Iterator
from typing import Any

import click

from workseal.cli.invocation import Invocation, common_options, stacked, with_invocation
from workseal.cli.options import choice, parse_json, trust_option
from workseal.cli.output import print_json
from workseal.cli.texts import TEXT_FILE, read_text
from workseal.client import Action, Client, Confirmation, NewStateNote, Source, StateNote, TaskState
from workseal.client.enums import ActionOutcome, ActionStatus, Completion, StateCategory, Trust
from workseal.render.errors import Failure
from workseal.render.trust import author
from workseal.render.words import counted, enum_word, labelled_lines
from workseal.text.quoting import QUOTE, quoted

_item = click.argument("item_id", metavar="ID")
_source = click.option("--source", required=True, help="Where this comes from, such as a meeting.")
_revision = click.option(
    "--revision", type=click.IntRange(0), help="Refuse unless the state is still at this revision."
)
_note_fields = stacked(
    click.argument("note_id", metavar="NAME"),
    click.argument("category", type=choice(StateCategory)),
    click.argument("text"),
    _source,
    click.option("--uncertainty", help="What is not sure about it."),
    click.option("--conflicts-with", metavar="NAME", multiple=True),
)


@click.group()
@common_options
def state() -> None:
    """Read and edit an item's protected state: what the host settled."""


@state.command()
@_item
@trust_option
@with_invocation
def show(call: Invocation, item_id: str, trust: Trust | None) -> None:
    """Show an item's protected state."""
    found = call.client().task_state(item_id, trust=trust)
    call.answer(found, _lines(found) if found else [f"{item_id} has no protected state."])


@state.command()
@_item
@_note_fields
@click.option("--supersedes", metavar="NAME", help="The note that it corrects or adopts.")
@_revision
@with_invocation
def add(call: Invocation, /, item_id: str, revision: int | None, **fields: Any) -> None:
    """Add a note with the host's authority."""
    _update(call, item_id, revision, notes=[_note(**fields)])


@state.command()
@_item
@_note_fields
@click.option("--assume", is_flag=True, help="You are working as if it were so.")
@_revision
@with_invocation
def propose(
    call: Invocation, /, item_id: str, assume: bool, revision: int | None, **fields: Any
) -> None:
    """Add a note without authority, to an item that you hold."""
    client = call.named_client()
    at, notes = _revision_to_expect(client, item_id, revision), [_note(**fields)]
    _report(call, item_id, client.propose_task_state(item_id, at, notes, as_assumption=assume))


@state.command()
@_item
@click.argument("note_ids", metavar="NAME...", nargs=-1, required=True)
@click.option("--prune", is_flag=True, help="Also remove them, in the same write.")
@_revision
@with_invocation
def resolve(
    call: Invocation, item_id: str, note_ids: tuple[str, ...], prune: bool, revision: int | None
) -> None:
    """Mark notes as no longer in force."""
    _update(call, item_id, revision, resolve=note_ids, prune_notes=note_ids if prune else ())


@state.command()
@_item
@click.argument("execution_id", metavar="ACTION")
@click.argument("tool_name", metavar="TOOL")
@click.argument("outcome", type=choice(ActionOutcome))
@click.option("--completion", type=choice(Completion), default="SETTLED", show_default=True)
@with_invocation
def record(call: Invocation, /, item_id: str, **receipt: Any) -> None:
    """Record that a tool ran, and what it reported."""
    _report(call, item_id, call.named_client().record_action(item_id, **receipt))


@state.command()
@_item
@click.argument("execution_id", metavar="ACTION")
@click.argument("status", type=choice(ActionStatus))
@_source
@_revision
@with_invocation
def confirm(
    call: Invocation,
    item_id: str,
    execution_id: str,
    status: ActionStatus,
    source: str,
    revision: int | None,
) -> None:
    """Confirm the true status of a recorded action."""
    _update(call, item_id, revision, confirm=[Confirmation(execution_id, status, Source(source))])


@state.command()
@_item
@click.option("--note", "prune_notes", metavar="NAME", multiple=True)
@click.option("--action", "prune_actions", metavar="ACTION", multiple=True)
@_revision
@with_invocation
def prune(call: Invocation, /, item_id: str, revision: int | None, **named: Any) -> None:
    """Remove inactive notes, and actions confirmed as over."""
    if not any(named.values()):
        raise click.UsageError("Name a --note or an --action.")
    _update(call, item_id, revision, **named)


@state.command()
@_item
@with_invocation
def snapshot(call: Invocation, item_id: str) -> None:
    """Print the state as JSON, for `state restore`."""
    if (found := call.client().task_state(item_id)) is None:
        raise Failure(f"{item_id} has no protected state.")
    print_json(found.snapshot)


@state.command()
@_item
@click.argument("file", type=TEXT_FILE, required=False)
@click.option("--clear", is_flag=True, help="Empty the state instead.")
@_revision
@with_invocation
def restore(
    call: Invocation, item_id: str, file: str | None, clear: bool, revision: int | None
) -> None:
    """Replace the state with a snapshot of this same item."""
    if clear == (file is not None):
        raise click.UsageError("Give either FILE or --clear.")
    client, saved = call.named_client(), None if file is None else _snapshot_in(file)
    at = _revision_to_expect(client, item_id, revision)
    _report(call, item_id, client.restore_task_state(item_id, at, saved))


def _snapshot_in(file: str) -> Any:
    try:
        saved = parse_json(read_text(file))
    except ValueError as error:
        raise Failure(f"{file} can't be read. {error}") from None
    if not isinstance(saved, dict):  # A stray `null` would clear the state.
        raise Failure(f"{file} doesn't hold a snapshot.")
    return saved


def _note(note_id: str, source: str, **fields: Any) -> NewStateNote:
    return NewStateNote(id=note_id, source=Source(source), **fields)


def _revision_to_expect(client: Client, item_id: str, revision: int | None) -> int:
    if revision is not None:
        return revision
    found = client.task_state(item_id)
    return found.revision if found else 0


def _update(call: Invocation, item_id: str, revision: int | None, **delta: Any) -> None:
    client = call.named_client()
    at = _revision_to_expect(client, item_id, revision)
    _report(call, item_id, client.update_task_state(item_id, at, **delta))


def _report(call: Invocation, item_id: str, now: TaskState) -> None:
    call.answer(now, [f"The state of {item_id} is at revision {now.revision}: {_size(now)}."])


def _size(now: TaskState) -> str:
    return f"{counted(len(now.notes), 'note')}, {counted(len(now.actions), 'action')}"


def _lines(now: TaskState) -> Iterator[str]:
    yield f"Revision {now.revision}: {_size(now)}, about {now.tokens:,} tokens"
    for note in now.notes:
        yield from ("", *_note_lines(note))
    for action in now.actions:
        yield from ("", *_action_lines(action))


def _note_lines(note: StateNote) -> Iterator[str]:
    what = f"{note.authority.capitalize()} {note.category.lower()}"
    inactive = "" if note.is_active else ", no longer in force"
    yield f"{what} by {author(note.attribution)}{inactive}  {QUOTE}{note.id}"
    yield from quoted(note.text)
    written = {
        "source": note.source.label,
        "uncertain": note.uncertainty,
        "supersedes": note.supersedes,
        "conflicts with": ", ".join(note.conflicts_with),
    }
    yield from labelled_lines(written)


def _action_lines(action: Action) -> Iterator[str]:
    reported = f"{enum_word(action.outcome)}, {enum_word(action.completion)}"
    status = f"confirmed as {enum_word(action.status)}" if action.status else "not confirmed"
    yield f"Action ({reported}), {status}  {QUOTE}{action.execution_id}"
    yield f"tool {QUOTE}{action.tool_name}"
    if action.status_source:
        yield f"source {QUOTE}{action.status_source.label}"
