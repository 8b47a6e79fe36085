"""Takes a worker's commits out of its clone, and submits them if it didn't."""

from contextlib import suppress

from workseal.client import Attempt, Client, CodeSettings, Refused, Submission
from workseal.repository.errors import RepositoryError
from workseal.runner.context import Context
from workseal.runner.outcomes import Result

_MARKER = "^(<{7}|>{7}) "  # Git puts these around a conflict.


def save_work(context: Context, code: CodeSettings, item_id: str) -> str | None:
    """Keep what the last agent left in an item's clone, and return its commit.

    Returns None if all was saved before. If it can't be saved, the files are set aside.
    """
    clone = context.clone(context.folder.clone(item_id), code)
    if (note := clone.unsaved()) is None:
        return None
    try:
        heads = clone.save(note, f"{_title(context.host, item_id)}\n\nWork on {item_id}.")
    except RepositoryError as error:
        aside = clone.set_aside(note)
        context.say(f"{item_id}: its work can't be committed. The files are in {aside}.")
        raise RepositoryError(f"Its work can't be committed. {error}") from None
    branches = context.branches(code)
    branches.keep(item_id, note.attempt_id, heads[0])
    pinned = {each.commit for each in context.host.merge_queue()}.intersection(heads)
    for commit in pinned:
        context.repository.keep(commit, None)
    clone.mark_saved()
    try:
        branches.share(item_id)
        for commit in pinned:
            context.repository.keep(commit, code.remote)
    except RepositoryError as error:
        context.say(f"{item_id}: its work is kept here, but other runners can't see it. {error}")
    return heads[0]


def submit_for(
    context: Context,
    code: CodeSettings,
    worker: Client,
    item_id: str,
    work: str,
    tip: str,
    last: Submission | None,
) -> Result:
    """Submit the work of an agent that ended well and didn't submit.

    `last` is the item's latest submission before the attempt.
    """
    git, item = context.repository.git, context.host.item(item_id)
    try:
        if was_queued := bool(item and item.role == "QUEUE"):
            worker.advance(item_id, "START")
        if git.maybe("diff-tree", "--quiet", "--merge-base", tip, work) is not None:
            if was_queued or context.host.children(item_id, first=1).nodes:
                return Result("PLANNED")
            return Result("NO_RESULT", "It ended without changing anything.", is_empty=True)
        if _was_returned_as_it_is(context, item_id, work, last):
            return Result("NO_RESULT", "It ended without changing the work that came back.")
        options = ("-r", "--name-only", "--merge-base", f"-G{_MARKER}", "--diff-filter=M")
        if marked := git.text("diff-tree", *options, tip, work).split("\n")[0]:
            return Result("NO_RESULT", "It left a conflict unresolved.", marked)
        context.repository.keep(work, None)
        if code.remote:
            with suppress(RepositoryError):  # `save_work` has said so.
                context.repository.keep(work, code.remote)
        worker.submit(item_id, work)
    except Refused as refused:
        if refused.code == "CHILDREN_OPEN":
            return Result("PLANNED")
        return Result("NO_RESULT", f"Its work could not be submitted: {refused}")
    return Result("SUBMITTED")


def return_if_commit_is_missing(context: Context, code: CodeSettings, attempt: Attempt) -> None:
    """An agent can submit any hash, and a runner may die before it has shared the commit."""
    with suppress(Refused):  # The item is gone, or has moved on.
        submission = context.host.item_code(attempt.item_id).submission
        if submission and submission.state == "OPEN":
            try:
                context.repository.require_submitted(submission.commit, code.remote)
            except RepositoryError:
                detail = "The runner can't find that commit. Submit one that is in the clone."
                context.host.return_submission(submission.id, "NOTHING_TO_LAND", detail=detail)


def _was_returned_as_it_is(
    context: Context, item_id: str, work: str, last: Submission | None
) -> bool:
    if last is None or last.state != "RETURNED" or not context.repository.find(last.commit):
        return False
    before = (a for a in context.host.attempts(item_id) if a.outcome == "SUBMITTED")
    if (submitter := next(before, None)) and not submitter.is_counted:  # The target was to blame.
        return False
    return context.repository.git.maybe("diff-tree", "--quiet", last.commit, work) is not None


def _title(host: Client, item_id: str) -> str:
    with suppress(Refused):
        if item := host.item(item_id):
            return item.title
    return item_id
