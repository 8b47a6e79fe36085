"""Tells what the log says has happened, in plain words. It knows nothing of the script."""

import textwrap
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Lock

from workseal.client import Check, Client, Event, Submission, WorksealError
from workseal.render.words import counted

_WIDTH = 100
_KINDS = (
    "attempt.begun",
    "attempt.ended",
    "item.advanced",
    "check.reported",
    "submission.inspected",
    "submission.landed",
)
_KNOWN = ("ASKED", "STOPPED")  # The reader has been told of these in another way.


class Narrator:
    def __init__(self, client: Client, show: Callable[[Iterable[str]], None]) -> None:
        self._client, self._show = client, show
        self._seq, self._lock = client.workspace().seq, Lock()

    def catch_up(self) -> None:
        """Tell what is new. Any thread may call this. What it can't read now, it tells later."""
        with self._lock, suppress(WorksealError):
            for event in self._client.events(after_seq=self._seq, kinds=_KINDS):
                if told := self._told(event):
                    lead = f"  {event.item_id:<9} {told[0]:<8} "
                    first, *rest = textwrap.wrap(told[1], _WIDTH - len(lead))
                    self._show([lead + first, *(" " * len(lead) + line for line in rest)])
                self._seq = event.seq

    def _told(self, event: Event) -> tuple[str, str] | None:
        """Return a heading and a sentence, if the event is worth telling."""
        facts = event.detail
        match event.kind, facts:
            case "attempt.begun", {"role": "WORKER", "number": number} if number > 1:
                return "", f"Attempt {number} begins, and the agent is told what failed."
            case "attempt.ended", {"outcome": outcome, "detail": str(why)} if outcome not in _KNOWN:
                return "", f"An attempt came to nothing. {why}"
            case "item.advanced", {"pausedFor": "QUESTION"}:
                return "WAITS", f'The agent has a question: "{facts["summary"]}"'
            case "item.advanced", {"pausedFor": "ATTEMPTS"}:
                return "WAITS", "It is out of attempts, so no more is spent on it until you say so."
            case "item.advanced", {"causedBy": _, "outcome": "DONE"}:
                return "DONE", "All the items of this epic have landed."
            case "item.advanced", {"trigger": "SUBMIT", "summary": str(words)}:
                return "", f'The agent says: "{words}"'
            case "check.reported", {"passed": False}:
                submission = self._submission(event)
                [check] = (each for each in submission.checks if each.id == facts["checkId"])
                if check.commit == submission.commit:
                    return "STOPPED", f"Workseal ran the tests itself. {_failures(check)}"
                return "STOPPED", f"It passes alone, but not merged with main. {_failures(check)}"
            case "submission.inspected", {"concerns": [first, *_]}:
                return "STOPPED", f"Only a person can let this land. {first}"
            case "submission.landed", _:
                submission = self._submission(event)
                tests = counted(sum(each.total_tests or 0 for each in submission.checks), "test")
                approvals = counted(len(submission.decisions), "approval")
                passed = f"with {tests} passed and {approvals}. The merge passed too"
                return "LANDED", f"On main as {facts['mergeCommit'][:7]}, {passed}."
        return None

    def _submission(self, event: Event) -> Submission:
        found = self._client.item_submissions(str(event.item_id))
        return next(each for each in found if each.id == event.detail["submissionId"])


def _failures(check: Check) -> str:
    if not check.failed_tests:
        return f"The check `{check.name}` fails."
    names = ", ".join(name.rpartition(".")[2] for name in check.failed_tests)
    return f"{check.failed_count} of {check.total_tests} failed: {names}."
