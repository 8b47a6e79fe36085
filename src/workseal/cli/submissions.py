"""`submit`, `review`, `waive`, `trace` and `envelopes`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.output import json_fields, withheld_lines
from workseal.cli.texts import LONG_TEXT
from workseal.client import Note, Page, Submission
from workseal.client.enums import ReviewVerdict
from workseal.render.code import decision_lines, submission_lines
from workseal.render.work import moved_lines, note_lines
from workseal.repository import submitting
from workseal.repository.history import commit_behind, submissions_behind
from workseal.repository.repository import Repository
from workseal.text.quoting import QUOTE


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--commit", "revision", metavar="REV", help="The commit to pin.  [default: HEAD]")
@click.option("--no-commit", is_flag=True, help="Pin none, for an item that needs none.")
@click.option("-m", "--summary", help="A line for the log.")
@with_invocation
def submit(
    call: Invocation, item_id: str, revision: str | None, no_commit: bool, summary: str | None
) -> None:
    """Hand in an item that you hold, with its commit.

    Without --commit, it is refused if there are uncommitted changes.
    """
    if no_commit and revision is not None:
        raise click.UsageError("Give either --commit or --no-commit.")
    client = call.named_client()
    if no_commit:
        moved, commit = client.submit(item_id, summary=summary), None
    else:
        moved, commit = submitting.submit(
            client, item_id, Path(), revision=revision, summary=summary
        )
    lines = [*moved_lines([moved]), *([f"Submitted {commit}."] if commit else [])]
    call.answer(json_fields(moved) | {"commit": commit}, lines)


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("--approve", is_flag=True, help="Let it land or complete.")
@click.option("--request-changes", is_flag=True, help="Return it to its author.")
@click.option(
    "--commit", "revision", metavar="REV", help="The commit that you read, if it has one."
)
@click.option("-m", "--message", type=LONG_TEXT, required=True, help="What you found.")
@with_invocation
def review(
    call: Invocation,
    item_id: str,
    approve: bool,
    request_changes: bool,
    revision: str | None,
    message: str,
) -> None:
    """Approve someone else's work, or request changes."""
    if approve == request_changes:
        raise click.UsageError("Give either --approve or --request-changes.")
    client = call.named_client()
    commit = (
        None if revision is None else submitting.commit_named(client, item_id, Path(), revision)
    )
    verdict: ReviewVerdict = "APPROVE" if approve else "REQUEST_CHANGES"
    decision = client.review_item(item_id, verdict, message, commit=commit)
    call.answer(decision, decision_lines(decision))


@click.command()
@click.argument("item_id", metavar="ID")
@click.option("-m", "--reason", required=True, help="Why. It is kept in the log.")
@with_invocation
def waive(call: Invocation, item_id: str, reason: str) -> None:
    """Let one item complete without a commit."""
    waiver = call.named_client().waive_code(item_id, reason=reason)
    call.answer(waiver, [f"{item_id} no longer needs a commit."])


@click.command()
@click.argument("place", metavar="REV|PATH[:LINE]")
@with_invocation
def trace(call: Invocation, place: str) -> None:
    """Show the item behind a commit, a file or a line.

    It says who wrote, checked, approved and landed it, and gives their notes.
    """
    client, repository = call.client(), Repository(Path())
    commit = commit_behind(repository, place)
    found = [
        (each, client.notes(each.item_id, count_withheld=True).whole())
        for each in submissions_behind(client, repository, commit)
        if each.item_id
    ]
    lines = [line for pair in found for line in _traced(*pair)] or ["No item is behind it."]
    traced = [json_fields(submission) | {"notes": notes.nodes} for submission, notes in found]
    call.answer({"commit": commit, "submissions": traced}, [f"Commit {commit}", *lines])


def _traced(submission: Submission, notes: Page[Note]) -> Iterator[str]:
    yield f"{submission.item_id}  {QUOTE}{submission.title}"
    yield from submission_lines(submission)
    for note in notes.nodes:
        yield from note_lines(note)
    yield from withheld_lines(notes, "note")


@click.command()
@click.argument("item_id", metavar="ID")
@with_invocation
def envelopes(call: Invocation, item_id: str) -> None:
    """Print the signed results of an item's checks, one to a line.

    Each is an in-toto statement in a DSSE envelope, whose keyid is its signer's did:key.
    """
    found = [json.loads(text) for text in call.client().envelopes(item_id)]
    call.answer(found, (json.dumps(each, separators=(",", ":")) for each in found))
