"""What needs a person, and the command that deals with each. Healthy work needs nobody."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from workseal.refusals import Code
from workseal.rules.code import demands
from workseal.rules.events import Event
from workseal.rules.fleet.pauses import PauseCause
from workseal.rules.fleet.runners import ProblemKind, Runner
from workseal.rules.memory.memories import Memory
from workseal.rules.trust.reviews import awaits_review
from workseal.rules.work import gates
from workseal.rules.work.evaluator import gate_obstacles
from workseal.rules.work.gates import Gate, GateKind
from workseal.rules.work.items import Item, MergeStatus
from workseal.rules.work.roles import Role, Trigger
from workseal.rules.work.situations import Situation


class NeedKind(StrEnum):
    """In the order listed."""

    QUESTION = "QUESTION"
    PAUSED = "PAUSED"
    APPROVAL = "APPROVAL"
    ATTEMPTS = "ATTEMPTS"
    CONFLICT = "CONFLICT"
    BUDGET = "BUDGET"
    PROGRAM = "PROGRAM"
    TARGET_RED = "TARGET_RED"
    LANDING = "LANDING"


_PROBLEMS = {
    ProblemKind.BUDGET: ("has spent its budget", "run"),
    ProblemKind.PROGRAM: ("can't use an agent's program", "run"),
    ProblemKind.TARGET_RED: ("finds that the target fails its own checks", "run"),
    ProblemKind.LANDING: ("can't land work", "land"),
}

# For each trigger, the obstacles that can be cleared only after its gates are passed. They don't
# count when asking whether approvals are all that the item waits for.
_BEHIND_A_GATE = {
    Trigger.START: {Code.NOTES_MISSING},
    Trigger.SUBMIT: {Code.COMMIT_REQUIRED},
    Trigger.COMPLETE: {Code.NOT_LANDED, Code.NOT_MERGED},
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Need:
    kind: NeedKind
    seq: int  # The event that it began with.
    part: int = 0  # Tells apart the needs that began with one event.
    since: datetime
    item: Item | None
    message: str  # Our own words.
    command: str
    # What someone wrote. If that may be long, it is instead named, and read only when asked for.
    text: str | None = None
    pause_seq: int | None = None
    note_id: str | None = None
    memory_id: str | None = None
    gate_id: str | None = None

    @property
    def place(self) -> tuple[int, int, int]:
        return list(NeedKind).index(self.kind), self.seq, self.part

    @property
    def key(self) -> str:
        return f"{self.kind.lower()}-{self.seq}" + (f"-{self.part}" if self.part else "")


class Pause(NamedTuple):
    seq: int
    at: datetime
    by: str  # The actor's name.
    cause: PauseCause | None


def of_pause(item: Item, pause: Pause) -> Need:
    if pause.cause is PauseCause.QUESTION:
        kind, message = NeedKind.QUESTION, f"{pause.by} has a question about {item.id}."
    elif pause.cause is None:
        kind, message = NeedKind.PAUSED, f"{pause.by} paused {item.id}."
    elif item.merge_status is MergeStatus.CONFLICT:
        kind = NeedKind.CONFLICT
        message = f"{item.id} conflicts with the target, and is out of attempts."
    else:
        kind, message = NeedKind.ATTEMPTS, f"{item.id} is out of attempts."
    words = "Your answer" if kind is NeedKind.QUESTION else "Your advice"
    return Need(
        kind=kind,
        seq=pause.seq,
        since=pause.at,
        item=item,
        message=message,
        command=_command("answer", item.id, words),
        pause_seq=pause.seq,
    )


def of_review(situation: Situation, *, person_reviews: bool) -> Need | None:
    """Nobody is asked to read a commit that its checks may yet send back."""
    item, submission = situation.item, demands.open_submission(situation)
    codes = {o.code for o in gate_obstacles(situation, Trigger.COMPLETE, takes_claim=False)}
    is_for_a_person = Code.PERSON_REQUIRED in codes or (
        person_reviews and Code.APPROVAL_MISSING in codes
    )
    if not is_for_a_person or codes & {Code.CHECKS_MISSING, Code.CHECKS_FAILED}:
        return None
    commit = ("--commit", submission.commit) if submission else ()
    return Need(
        kind=NeedKind.APPROVAL,
        seq=item.submitted_seq or item.number,  # An import may have brought it in REVIEW.
        since=submission.attribution.at if submission else item.updated_at,
        item=item,
        message=f"{item.id} waits for a person's review. Read `workseal brief {item.id}`.",
        command=_command("review", item.id, "--approve", *commit, "-m", "What you found"),
        text="\n".join(submission.concerns) or None if submission else None,
    )


def of_gates(situation: Situation) -> Iterator[Need]:
    item = situation.item
    for gate in _only_approvals_holding(situation):
        yield Need(
            kind=NeedKind.APPROVAL,
            seq=gate.attribution.seq,
            part=0 if gate.before is Trigger.START else item.round_seq,  # A new round closes it.
            since=gate.attribution.at,
            item=item,
            message=f"{item.id} waits for the keepers of the gate {gate.id}.",
            command=_command("gate", "pass", gate.id),
            text=gate.label,
            gate_id=gate.id,
        )


def _only_approvals_holding(situation: Situation) -> list[Gate]:
    """The item's own approval gates, if nothing else stops its next move."""
    item = situation.item
    moves = {Role.QUEUE: [Trigger.START], Role.WORK: [Trigger.SUBMIT, Trigger.COMPLETE]}
    for trigger in moves.get(item.role, [Trigger.COMPLETE]):
        found = gate_obstacles(situation, trigger, takes_claim=False)
        holding = [(o.code, o.ids) for o in found if o.code not in _BEHIND_A_GATE[trigger]]
        approvals = [
            gate
            for gate in situation.gates
            if gate.kind is GateKind.APPROVAL
            if gates.holds_back(gate, item, situation.workers, trigger)
        ]
        if holding == [(Code.GATE_CLOSED, tuple(gate.id for gate in approvals))]:
            return approvals
    return []


def of_note(situation: Situation, key: str) -> Need | None:
    item, note = situation.item, situation.notes.get(key)
    if note is None or not awaits_review(situation.workflow.rule_for(key), note):
        return None
    return Need(
        kind=NeedKind.APPROVAL,
        seq=note.attribution.seq,
        since=note.attribution.at,
        item=item,
        message=f"The note {note.id} on {item.id} waits for approval.",
        command=_command("approve", note.id),
        note_id=note.id,
    )


def of_memory(memory: Memory) -> Need:
    return Need(
        kind=NeedKind.APPROVAL,
        seq=memory.attribution.seq,
        since=memory.attribution.at,
        item=None,
        message=f"The memory {memory.id} waits for approval.",
        command=_command("approve", memory.id),
        text=memory.body,
        memory_id=memory.id,
    )


def of_conflict(
    situation: Situation, recorded: Event, why: str | None, *, has_attempts: bool
) -> Need | None:
    """A returned commit needs nobody while someone holds its item, or a runner retries it."""
    item, submissions = situation.item, situation.code.submissions
    if not submissions:
        text = why
    elif has_attempts or item.live_claim(situation.now):
        return None
    else:
        text = "\n".join(submissions[-1].conflict_files)
    words = ("advance", item.id, "return") if item.role is Role.REVIEW else ("claim", item.id)
    return Need(
        kind=NeedKind.CONFLICT,
        seq=recorded.seq,
        since=recorded.attribution.at,
        item=item,
        message=f"{item.id} conflicts with the target.",
        command=_command(*words),
        text=text or None,
    )


def of_runner(runner: Runner, name: str, now: datetime) -> Iterator[Need]:
    for known in runner.report.problems:
        if (problem := known.problem).lasts(now):
            what, verb = _PROBLEMS[problem.kind]
            yield Need(
                kind=NeedKind(problem.kind),
                seq=known.seq,
                part=known.place,
                since=known.since,
                item=None,
                message=f'The runner "{name}" {what}.',
                command=_command(verb),
                text=f"{problem.message}\n{problem.remedy}",
            )


def _command(*words: str) -> str:
    return shlex.join(("workseal", *words))
