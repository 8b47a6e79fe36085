"""One attempt, from its record's beginning to its end."""

from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from workseal.client import Attempt, Briefing, CodeSettings, Key, Refused
from workseal.evidence.statements import storable
from workseal.repository.errors import RepositoryError
from workseal.repository.sandbox import Site
from workseal.repository.temporary import remove_folder
from workseal.runner import outcomes, prompts, reviews, saving
from workseal.runner.background import in_background
from workseal.runner.budget import Allowance
from workseal.runner.clones import Clone, SetUp, Unsaved
from workseal.runner.context import Context
from workseal.runner.crew import Member
from workseal.runner.drivers.base import Stream
from workseal.runner.folders import file_name
from workseal.runner.heartbeat import Heartbeat
from workseal.runner.launching import Launcher
from workseal.runner.outcomes import Result
from workseal.text.quoting import harmless

_RECORDED_BYTES = 64 * 1024  # Of a briefing.
_SAID_CHARACTERS = 500
_SPARE_SECONDS = 300  # A delegate that nobody ends expires this long after the attempt's time.


class Run:
    """Carries out one attempt. `run` is called on a thread of its own.

    `is_items_fault` says that the program failed on this item, and then ran well on another. If it
    fails on this item again, the attempt counts.
    """

    _announced: Future[Briefing | None]

    def __init__(
        self,
        context: Context,
        member: Member,
        attempt: Attempt,
        share: Allowance,
        is_items_fault: bool,
    ) -> None:
        self.member, self.attempt, self.share = member, attempt, share
        self._context, self._host, self._item_id = context, context.host, attempt.item_id
        self._is_items_fault, self._has_started = is_items_fault, False
        self._root = context.folder.attempts / file_name(attempt.id)
        self._launcher = Launcher(context, member, attempt, share)
        self.heartbeat = Heartbeat(context, attempt, self._launcher)

    def run(self) -> tuple[Attempt, Result]:
        try:
            with self.heartbeat.beating():
                result = self._result()
        finally:
            remove_folder(self._root)
        said = harmless(self._launcher.without_secrets(result.said))[:_SAID_CHARACTERS]
        result = outcomes.with_blame(
            replace(result, said=said), is_items_fault=self._is_items_fault
        )
        ended = end(self._context, self.member, self.attempt, result, self._launcher.stream)
        with suppress(Refused):
            self.member.set_session("IDLE")
        return ended, result

    def _announce(self) -> Briefing | None:
        """Show the agent as running, and read its briefing, while its clone is being made.

        `setup` may take minutes, so with one the briefing is read afterwards.
        """
        self.member.set_session("RUNNING", self.attempt.id)
        return None if self._context.settings.setup else self._briefing()

    def _briefing(self) -> Briefing:
        return prompts.briefing_for(self.member.client, self._item_id)

    def _result(self) -> Result:
        self._announced = in_background(self._announce)
        try:
            code = self._context.code()
            return self._work(code) if self.attempt.role == "WORKER" else self._review(code)
        except (RepositoryError, Refused, OSError) as error:
            if self._context.stop.is_set():
                return Result("STOPPED", "The runner was stopped.")
            if found := outcomes.in_graph(self._host, self.attempt):
                return found
            if self._has_started:
                return Result("FAILED", f"Its work could not be taken in. {error}")
            return Result("UNUSABLE", f"No agent can start. {error}", may_pass=True)
        finally:
            wait([self._announced])  # RUNNING must not be written after the attempt's end.

    def _work(self, code: CodeSettings) -> Result:
        context, item_id = self._context, self._item_id
        clone = context.clone(context.folder.clone(item_id), code)
        with suppress(RepositoryError):  # `save_work` has said so. The branch goes on without it.
            saving.save_work(context, code, item_id)
        tip = context.repository.tip_of(code.target, code.remote)
        earlier = [each for each in self._host.attempts(item_id) if each.id != self.attempt.id]
        last = self._host.item_code(item_id).submission
        start = context.branches(code).latest(item_id, earlier, last) or tip
        is_persistent = self.member.agent.worker_mode == "PERSISTENT"
        home = context.folder.home_of(self.member.agent.name) if is_persistent else None

        note = Unsaved(self.attempt.id, self.member.agent.name, self._branch(code), tip, start)
        has_conflict = not clone.resume(note, self._set_up(clone, home or clone.home))
        opening = prompts.for_worker(
            self.attempt, note.branch, code, context.settings, has_conflict
        )
        failure = self._run_agent(Site(self._root, clone.checkout, home or clone.home), opening)

        try:
            work = saving.save_work(context, code, item_id)
        except RepositoryError as error:
            work, failure = None, Result("FAILED", str(error))
        saving.return_if_commit_is_missing(context, code, self.attempt)
        if found := outcomes.in_graph(self._host, self.attempt):
            return found
        if failure:
            return replace(failure, is_empty=failure.outcome == "FAILED" and work == start)
        assert work
        result = saving.submit_for(context, code, self.member.client, item_id, work, tip, last)
        return self._with_last_words(result)

    def _review(self, code: CodeSettings) -> Result:
        context, commit = self._context, self.attempt.commit
        clone = context.clone(self._root / "clone", code)
        tip = context.repository.tip_of(code.target, code.remote)
        if commit:
            context.repository.require_submitted(commit, code.remote)
        # `setup` runs at the target, so that no submitted code runs where the reviewer will.
        clone.show_for_review(tip, commit, self._set_up(clone, clone.home))
        opening = prompts.for_reviewer(self.attempt, context.settings)
        failure = self._run_agent(Site(self._root, clone.checkout, clone.home), opening)

        if found := outcomes.in_graph(self._host, self.attempt):
            return found
        if failure:
            return replace(failure, is_empty=failure.outcome == "FAILED")
        last = self._host.item_code(self._item_id).submission
        if last and commit and not (last.commit == commit and last.state == "OPEN"):
            return Result("STOPPED", "Somebody else decided first.")
        if not reviews.is_owed(self._host, self._item_id):
            return Result("APPROVED")  # It needed only notes.
        undecided = Result("NO_RESULT", "It ended without a decision.", is_empty=True)
        return self._with_last_words(undecided)

    def _set_up(self, clone: Clone, home: Path) -> SetUp:
        if (command := self._context.settings.setup) is None:
            return None
        root = self._root / "setup"
        return lambda: self._launcher.set_up(Site(root, clone.checkout, home), command)

    def _run_agent(self, site: Site, opening: prompts.Lines) -> Result | None:
        """Run the program as a delegate that ends with it. Return why it didn't finish."""
        agent, attempt, settings = self.member.client, self.attempt, self._context.settings
        briefing = self._announced.result() or self._briefing()
        prompt = prompts.whole(opening, self.member.agent.playbook, briefing)
        recorded = prompt.encode()[:_RECORDED_BYTES].decode(errors="ignore")
        self._host.update_attempt(
            attempt.id,
            briefing=recorded,
            briefed_with=briefing.note_ids,
            ttl_seconds=settings.claim_seconds,
        )
        key = Key.generate()
        agent.delegate(
            key.did,
            delegate_name(attempt),
            access="WORK",
            scope=self._item_id if attempt.role == "REVIEWER" else None,
            ttl_seconds=int(settings.minutes * 60) + _SPARE_SECONDS,
        )
        try:
            ended = self._launcher.run(site, key, prompt)
            self._has_started = True
        finally:
            end_delegate(self.member, attempt)
        return outcomes.of_program(ended, self._launcher.stream, self.member.driver.title)

    def _branch(self, code: CodeSettings) -> str:
        """An agent can rename its item's branch, so the name is not trusted."""
        branch, target = f"{self.attempt.branch}/", f"{code.target}/"
        if self.attempt.branch and not (branch.startswith(target) or target.startswith(branch)):
            return self.attempt.branch
        return f"work-on-{file_name(self._item_id)}"

    def _with_last_words(self, result: Result) -> Result:
        if result.outcome != "NO_RESULT" or result.said:
            return result
        return replace(result, said=self._launcher.stream.last_words)


def delegate_name(attempt: Attempt) -> str:
    return f"{attempt.agent_name[:80]}.{attempt.id}"


def end_delegate(member: Member, attempt: Attempt) -> None:
    past = datetime.now(UTC) - timedelta(minutes=1)  # The server's clock may be behind.
    with suppress(Refused):  # It was never made, or its agent was revoked.
        member.client.update_actor(delegate_name(attempt), expires_at=past)


def end(
    context: Context, member: Member, attempt: Attempt, result: Result, stream: Stream
) -> Attempt:
    """Record how an attempt came out, and end whatever else its agent has claimed."""
    said = f" Its last words: {result.said}" if result.said else ""
    ended = context.host.end_attempt(
        attempt.id,
        result.outcome,
        detail=storable(f"{result.detail}{said}"[:2_000]) if result.detail else None,
        model=harmless(stream.model)[:200] if stream.model else None,
        **asdict(stream.usage),
    )
    with suppress(Refused):  # It was revoked.
        member.set_session("TERMINATED")
    return ended
