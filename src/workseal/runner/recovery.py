"""Clears up after a runner that died, and after items that are finished."""

from collections.abc import Container
from contextlib import suppress
from datetime import UTC, datetime

from workseal.client import Attempt, Refused
from workseal.repository.errors import RepositoryError
from workseal.repository.temporary import remove_folder
from workseal.runner import attempts, outcomes, saving
from workseal.runner.clones import has_unsaved_work
from workseal.runner.context import Context
from workseal.runner.crew import Member
from workseal.runner.logs import remove_old_logs
from workseal.runner.outcomes import Result

_LOST = Result("LOST", "Its runner died. What it had done was kept.")


def clear_up_folder(context: Context) -> None:
    """At the start: remove dead attempts' keys, and save what their agents had done."""
    remove_folder(context.folder.attempts)
    remove_old_logs(context.folder)
    code = context.code()
    for item_id in context.folder.cloned_items():
        with suppress(RepositoryError):  # `save_work` has said so.
            saving.save_work(context, code, item_id)


def end_own(context: Context, member: Member, attempt: Attempt) -> Attempt:
    """End an attempt that this home began, and that nothing runs any more."""
    attempts.end_delegate(member, attempt)
    stream = member.driver.stream()
    with suppress(OSError):  # Its log may have usage that was never recorded.
        stream.feed(context.folder.log(attempt.item_id, attempt.id).read_bytes() + b"\n")
    if attempt.role == "WORKER":
        saving.return_if_commit_is_missing(context, context.code(), attempt)
    result = outcomes.in_graph(context.host, attempt) or _LOST
    return attempts.end(context, member, attempt, result, stream)


def end_if_expired(context: Context, attempt: Attempt) -> Attempt | None:
    """End another runner's attempt, once that runner has stopped renewing it."""
    if attempt.expires_at > datetime.now(UTC):
        return None
    try:
        ended = context.host.end_attempt(attempt.id, "LOST", detail="Its runner went away.")
    except Refused:  # By the server's clock it is still alive.
        return None
    if attempt.role == "WORKER":
        saving.return_if_commit_is_missing(context, context.code(), attempt)
    return ended


def remove_finished_clones(context: Context, in_use: Container[str]) -> None:
    """Work that hasn't landed stays under its refs, or in its clone if git couldn't take it."""
    cloned = [item_id for item_id in context.folder.cloned_items() if item_id not in in_use]
    for start in range(0, len(cloned), 100):
        ids = cloned[start : start + 100]
        for item in context.host.items({"ids": ids, "roles": ["TERMINAL"]}, trust="ANY"):
            last = context.host.item_code(item.id, trust="ANY").submission
            if last and last.state == "LANDED":
                with suppress(RepositoryError):  # The remote keeps a few refs too many.
                    context.branches(context.code()).remove(item.id)
            elif has_unsaved_work(context.folder.clone(item.id)):
                continue
            remove_folder(context.folder.clone(item.id))
