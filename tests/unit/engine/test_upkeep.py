"""The loop that finishes a workspace's large change and its withdrawals."""

import asyncio
from dataclasses import replace

from support.seeded import NOW, OPERATOR, Seeded

from workseal.engine.jobs import Applied
from workseal.engine.trust.revocation import ContinueWithdrawal
from workseal.engine.upkeep import Upkeep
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
