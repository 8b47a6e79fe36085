"""The loop that finishes a workspace's large change and its withdrawals."""

import asyncio
from dataclasses import replace

from support.seeded import NOW, OPERATOR, Seeded

from workseal.engine import upkeep
from workseal.engine.jobs import Applied
from workseal.engine.trust.revocation import ContinueWithdrawal
from workseal.engine.upkeep import Upkeep
from workseal.refusals import Refusal, unavailable
from workseal.rules.large_changes import Author, LargeChange, ProgressKind
from workseal.rules.workspaces import PendingWithdrawal


class RevokedDuringCleanUp:
    """Each job takes one step, and a revocation comes while the used parts are being deleted."""

    def __init__(self):
        author = Author(OPERATOR.id, None, None, None, None)
        large = LargeChange(
            id="x", kind=ProgressKind.IMPORT, author=author, at=NOW, parts=1, total=1
        )
        self.workspace = replace(Seeded().state.workspace, large_change=large)
        self.was_revoked = False

    async def write(self, name, job):
        if isinstance(job.command, ContinueWithdrawal):
            self.workspace = replace(self.workspace, withdrawals=())
        elif job.command.id:
            self.workspace = replace(self.workspace, large_change=None)
        return Applied(None, job.request.caller, self.workspace, NOW, {})

    async def rows(self, query, /, **parameters):
        pending = PendingWithdrawal(9, ("did:ann",), 1, 9)
        self.workspace, self.was_revoked = replace(self.workspace, withdrawals=(pending,)), True
        return []


def test_a_withdrawal_that_begins_just_after_a_large_change_is_finished_by_the_same_task():
    server = RevokedDuringCleanUp()

    async def finish():
        await Upkeep(server.write, server, [OPERATOR]).finish("shop")

    asyncio.run(finish())

    assert server.was_revoked
    assert (server.workspace.large_change, server.workspace.withdrawals) == (None, ())


class TwoWorkspaces:
    """A leaked key is enrolled in both, and `closed` has a large change that never ends."""

    def __init__(self):
        self.revoked_in = []

    async def write(self, name, job):
        if name == "closed":
            raise Refusal(unavailable("It is closed"))
        self.revoked_in.append(name)

    async def rows(self, query, /, **parameters):
        if query == "workspaces/unfinished":
            return [{"name": "closed"}]
        leaked = {"id": "did:ann", "at": NOW.isoformat()}
        return [leaked | {"workspace": name} for name in ("closed", "open")]


def test_a_closed_workspace_holds_up_neither_a_revocation_elsewhere_nor_the_next_round(monkeypatch):
    monkeypatch.setattr(upkeep, "_WATCH_SECONDS", 0)
    server = TwoWorkspaces()

    asyncio.run(asyncio.wait_for(Upkeep(server.write, server, [OPERATOR]).catch_up(), 60))

    assert server.revoked_in == ["open"]
