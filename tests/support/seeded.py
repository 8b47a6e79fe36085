"""A workspace in memory alone, for unit tests of the engine's commands.

Everything counts as loaded, so no load query is imitated. The few other queries that commands run
get the rows in `answers`.
"""

import asyncio
from collections import Counter
from datetime import UTC, datetime, timedelta

from workseal.engine.config.workspaces import EnsureWorkspace
from workseal.engine.jobs import Job, JobRunner, Request
from workseal.engine.prefetch import Loaded
from workseal.engine.ready_queue import ReadyQueue
from workseal.engine.trust.actors import EnrollActor
from workseal.engine.work.item_creation import CreateItems
from workseal.engine.work.moves import AdvanceItem
from workseal.engine.working_set import WorkingSet
from workseal.records import kinds
from workseal.refusals import Refusal, require
from workseal.rules.config.reader import read_config
from workseal.rules.trust.actors import Access, Actor, ActorKind
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller
from workseal.rules.work.item_creation import NewItem
from workseal.rules.work.roles import Trigger
from workseal.rules.workspaces import Workspace

NOW = datetime(2030, 1, 1, tzinfo=UTC)
OPERATOR = Actor("did:operator", "operator", ActorKind.PERSON, Access.OWN)
# The kinds of record that only a workspace with `code:` has.
CODE_KINDS = [kinds.SUBMISSIONS, kinds.CHECKS, kinds.DECISIONS, kinds.WAIVERS]
CODE_KINDS += [kinds.LANDINGS, kinds.ENDORSEMENTS]
RUNNER_KINDS = [kinds.ATTEMPTS, kinds.RUNNERS]


class _Everything(Loaded):
    def has(self, load, key):
        return True


class Seeded:
    """It has the operator, the workers `ann` and `bob`, and the maintainer `max`."""

    def __init__(self, config="{}"):
        workspace = Workspace("shop", 0, None, 1, config, "", read_config(config))
        self.state = WorkingSet(self, workspace, NOW, _Everything())
        self.answers = {"actors/leaked_among": [], "cycles/paths": [], "attempts/resumptions": []}
        self.answers["redaction/briefings"] = [{"events": []}]
        self.answers["memories/with_paths"] = []
        self.timed = Counter()
        self.run(EnsureWorkspace())
        for name, access in {
            "ann": Access.WORK,
            "bob": Access.WORK,
            "max": Access.MAINTAIN,
        }.items():
            self.run(EnrollActor(f"did:{name}", name, granted=access))

    async def rows(self, query, /, **parameters):
        return self.answers[query]

    async def flush(self):
        pass

    def run(self, command, by="operator", key=None):
        """Gives the command's result. `key` is an idempotency key."""
        require(*command.check())
        caller = Caller(
            Verdict.VERIFIED, f"did:{by}", operator_name=by if by == "operator" else None
        )
        job = Job(command, Request(caller, idempotency=key and (key, repr(command))))
        runner = JobRunner(self.state, ReadyQueue(self.state), [OPERATOR], self._time)
        if isinstance(answer := asyncio.run(runner.run(job)), Refusal):
            raise answer
        return answer.result

    def refused(self, command, by="operator"):
        """Gives the refusal's codes, and shows that the command changed nothing."""
        before = self.records()
        try:
            self.run(command, by)
        except Refusal as refusal:
            codes = [str(obstacle.code) for obstacle in refusal.obstacles]
        else:
            raise AssertionError(f"{command} was not refused.")
        assert self.records() == before
        return codes

    def add(self, *plain, **detailed):
        """Creates items whose ids are their titles: `add("a", b={"blocked_by": ["a"]})`."""
        items = []
        for name, fields in ({name: {} for name in plain} | detailed).items():
            fields = {"title": name, **fields}
            parent_id, blocked_by = fields.pop("parent_id", None), fields.pop("blocked_by", ())
            items.append(NewItem(fields, name, parent_id=parent_id, blocked_by=tuple(blocked_by)))
        self.run(CreateItems(items))

    def move(self, item_id, *triggers, by="operator"):
        """Gives the result of the last move."""
        return [self.run(AdvanceItem(item_id, Trigger(each)), by) for each in triggers][-1][0]

    def wait(self, seconds):
        self.state.now += timedelta(seconds=seconds)

    def item(self, item_id):
        return self.state.items.get(item_id)

    def events(self):
        return sorted(self.state.events.peek_all(), key=lambda event: event.seq)

    def records(self):
        state = self.state
        tables = [state.items, state.notes, state.dependencies, state.actors, state.events]
        found = [
            record for table in (*tables, *state.declared.values()) for record in table.peek_all()
        ]
        return state.workspace, found

    def _time(self, name, seconds):
        self.timed[name] += 1
