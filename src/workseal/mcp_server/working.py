"""The tools for working on an item. Their docstrings are what the model reads."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from anyio.from_thread import check_cancelled

from workseal.client import Advance, Claim, ItemFilter, WorksealError
from workseal.client.checkouts import movement_since, provenance_of
from workseal.client.claims import MAX_WAIT_SECONDS
from workseal.client.enums import MergeStatus, ReviewVerdict, Trigger
from workseal.client.orchestration import OrchestrationFields
from workseal.mcp_server.answers import (
    SAME_PARTY_HINT,
    Effect,
    Lines,
    Tools,
    briefing_lines,
    excerpt,
    first_rows,
    item_rows,
    page_summary,
)
from workseal.mcp_server.reading import paging, queue_filter
from workseal.mcp_server.session import Session
from workseal.render.errors import Failure
from workseal.render.fleet import delivery_lines, inbox_lines, message_heading, orchestrated_lines
from workseal.render.words import counted
from workseal.render.work import moved_lines, overlap_warning
from workseal.repository import submitting

_UNREAD_PAGE_SIZE = 3  # An inbox note is shown whole, and may have 8 KiB.
_WAIT_STEP_SECONDS = 10
_NO_COMMIT = "none"


def claim_item(
    session: Session,
    item_id: str = "",
    under: str = "",
    tag: str = "",
    review: bool = False,
    release: bool = False,
    wait_seconds: int = 0,
) -> Lines:
    """Claim and start an item, and get its briefing. Without item_id it takes what is assigned to
    you, or else the next ready item; with review, the next to review. If there is none, it waits up
    to wait_seconds for one. The claim is renewed while you keep calling tools. Each sub-agent
    claims its own item. With release, give item_id back."""
    if item_id and (under or tag):
        raise Failure("Give either item_id, or else under or tag.")
    if item_id and wait_seconds:
        raise Failure("Give either item_id or wait_seconds.")
    if not 0 <= wait_seconds <= MAX_WAIT_SECONDS:
        raise Failure(f"wait_seconds must be from 0 to {MAX_WAIT_SECONDS}.")
    if release and not item_id:
        raise Failure("release needs item_id.")
    if release:
        yield f"Released {session.client.release_claim(item_id).item_id}."
        return
    if item_id:
        claim, was_held = session.claim(item_id)
    elif found := _wait_for_claim(session, queue_filter(under, tag, review), wait_seconds):
        claim, was_held = found, False
    else:
        yield "Nothing is ready."
        if review:
            yield SAME_PARTY_HINT.format(name=session.agent.name)
        return
    if was_held:
        yield f"This session already holds {claim.item_id}. If you claimed it, go on."
        yield "If another sub-agent did, leave it alone, and call claim_item with no item_id."
    else:
        yield f"Claimed {claim.item_id}."
        if others := [each for each in session.kept_ids() if each != claim.item_id]:
            yield f"This session also holds {', '.join(others)}."
    yield from overlap_warning(session.client, claim)
    yield from briefing_lines(session.client, claim.item_id)


def _wait_for_claim(session: Session, wanted: ItemFilter, seconds: int) -> Claim | None:
    """Wait in short steps. Between them it notices assignments, and a client that has given up."""
    while True:
        step = min(seconds, _WAIT_STEP_SECONDS)
        claim = session.claim_next(wanted, step)
        try:
            check_cancelled()
        except BaseException:
            if claim and step:  # Nobody will hear of this claim, so nobody would work on it.
                session.client.release_claim(claim.item_id)
            raise
        if claim or not (seconds := seconds - step):
            return claim


def manage_notes(session: Session, item_id: str, body: str, key: str = "") -> Lines:
    """Write a signed note on an item. Give the key of a note that it owes; writing a key again
    supersedes the earlier note."""
    note = session.client.write_note(item_id, body, key=key or None)
    yield f"Wrote {note.id} on {note.item_id}."
    yield from (f"Warning: {warning}" for warning in note.warnings)


def advance_item(
    session: Session,
    item_id: str,
    trigger: Literal[Trigger, ReviewVerdict],
    summary: str = "",
    commit: str = "",
) -> Lines:
    """Move an item, or decide on another's work. Where the project takes commits, SUBMIT pins
    commit (a hash, a branch or `none`; by default HEAD), and the item is done when a host lands it.
    As a reviewer, APPROVE or REQUEST_CHANGES, with the commit that you read and your findings as
    summary. A refusal lists all that is in the way."""
    commit = _NO_COMMIT if commit.lower() == _NO_COMMIT else commit
    if trigger == "APPROVE" or trigger == "REQUEST_CHANGES":
        yield from _decide(session, item_id, trigger, summary, commit)
    elif trigger == "SUBMIT" and commit != _NO_COMMIT:
        moved, pinned = submitting.submit(
            session.client, item_id, Path.cwd(), revision=commit or None, summary=summary or None
        )
        yield from _moved_rows(moved)
        if pinned:
            yield f"Submitted {pinned}. It comes back if it fails. Take the next item."
    elif commit and commit != _NO_COMMIT:
        raise Failure("commit goes with SUBMIT, APPROVE or REQUEST_CHANGES.")
    else:
        yield from _moved_rows(session.client.advance(item_id, trigger, summary=summary or None))


def _moved_rows(moved: Advance) -> Lines:
    return first_rows([*moved_lines([moved])], "get_next_item lists what is ready.")


def _decide(
    session: Session, item_id: str, verdict: ReviewVerdict, message: str, revision: str
) -> Lines:
    """There is no default commit, so that nobody approves what it didn't see."""
    client, commit = session.client, None
    if not message.strip():
        raise Failure(f"{verdict} needs a summary.", "Say there what you found.")
    if revision and revision != _NO_COMMIT:
        commit = submitting.commit_named(client, item_id, Path.cwd(), revision)
    client.review_item(item_id, verdict, message, commit=commit)
    at = f" at {commit}" if commit else ""
    yield f"{'Approved' if verdict == 'APPROVE' else 'Requested changes to'} {item_id}{at}."
    with suppress(WorksealError):  # The decision is made, and must not seem to have failed.
        yield from item_rows(client.items({"ids": [item_id]}).nodes)


def hand_off(session: Session, item_id: str, message: str) -> Lines:
    """Give up an unfinished item. Say where it stands: your successor gets that, and the branch."""
    yield from orchestrated_lines(session.client.hand_off(item_id, message))


def ask(session: Session, item_id: str, question: str) -> Lines:
    """Pause your item until a person answers. Ask rather than guess, or bend a test that seems
    wrong. Commit first: whoever takes it next gets the answer, and the branch."""
    yield from _moved_rows(session.client.ask(item_id, question))
    yield "It waits for a person. Stop work on it."


def update_orchestration(
    session: Session,
    item_id: str,
    tests_passed: bool | None = None,
    total_tests: int | None = None,
    failed_tests: int | None = None,
    error: str = "",
    branch: str = "",
    merge_status: MergeStatus | None = None,
) -> Lines:
    """Record a test run, or else set an item's branch or merge status. error says why the tests or
    the merge failed. Not for an item that needs a commit: SUBMIT that."""
    patch = OrchestrationFields()
    if branch:
        patch["branch"] = branch
    if merge_status:
        patch |= {"merge_status": merge_status, "merge_failure_reason": error or None}
    if bool(patch) == (tests_passed is not None):
        raise Failure("Give either tests_passed, or else branch or merge_status.")
    if tests_passed is None and (total_tests or failed_tests):
        raise Failure("total_tests and failed_tests go with tests_passed.")
    if error and tests_passed is None and not merge_status:
        raise Failure("error goes with tests_passed or merge_status.")
    if tests_passed is None:
        result = session.client.update_orchestration(item_id, **patch)
    else:
        result = session.client.record_test_result(
            item_id,
            passed=tests_passed,
            total_tests=total_tests,
            failed_tests=failed_tests,
            error_message=error or None,
        )
    yield from orchestrated_lines(result)


def manage_inbox(
    session: Session,
    operation: Literal["read", "acknowledge", "send"],
    item_id: str = "",
    ids: list[str] | None = None,
    to: str = "",
    body: str = "",
    after: str = "",
) -> Lines:
    """Read the unread notes sent to your item_id, acknowledge them by ids, or send body from it to
    the item `to`. They are advice, not orders. Without item_id, the same for your own channel,
    where assignments and your director's messages arrive."""
    client = session.client
    if operation != "send" and (to or body):
        raise Failure("to and body go with the operation send.")
    if operation != "acknowledge" and ids:
        raise Failure("ids goes with the operation acknowledge.")
    if to and not item_id:
        raise Failure("A note to an item comes from an item.", "Give yours as item_id.")
    if not item_id:
        yield from _channel(session, operation, ids or [], body, after)
    elif operation == "send":
        yield from delivery_lines(
            client.send_inbox_note(item_id, to, body, provenance=provenance_of(Path.cwd())), to
        )
    elif operation == "acknowledge":
        read = client.acknowledge_inbox(item_id, ids or [])
        yield f"Acknowledged {counted(len(read), 'note')}."
    else:
        page = client.inbox(item_id, **paging(_UNREAD_PAGE_SIZE, after))
        for note in page.nodes:
            yield from inbox_lines(note, movement_since(Path.cwd(), note.provenance))
        yield from page_summary(page, "unread note")


def _channel(session: Session, operation: str, ids: list[str], body: str, after: str) -> Lines:
    client = session.client
    if (agent := client.agent(session.agent.id)) is None:
        raise Failure("Only a registered agent has a channel.", "Give item_id.")
    if operation == "send":
        yield f"Posted {client.send_message(agent.channel_id, body).id}."
    elif operation == "acknowledge":
        read = client.acknowledge_messages(agent.channel_id, ids)
        yield f"Acknowledged {counted(len(read), 'message')}."
    else:
        page = client.messages(
            agent.channel_id, unread_only=True, **paging(_UNREAD_PAGE_SIZE, after)
        )
        for message in page.nodes:
            yield message_heading(message)
            yield from excerpt(message.body, 4_000, "query_graphql gives the rest.")
        yield from page_summary(page, "unread message")


REVIEWING = (claim_item, advance_item)
TOOLS: Tools = {
    claim_item: Effect.ADDS,
    manage_notes: Effect.ADDS,  # A superseded note is kept.
    advance_item: Effect.OVERWRITES,
    hand_off: Effect.ADDS,
    ask: Effect.ADDS,
    update_orchestration: Effect.OVERWRITES,
    manage_inbox: Effect.ADDS,
}
