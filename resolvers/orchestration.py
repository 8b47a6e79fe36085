"""Writing an item's orchestration: its branch, its test results and its merge."""

from strawberry import ID

from workseal.engine.fleet.orchestration import (
    RecordTestResult,
    SetOrchestration,
    UpdateOrchestration,
)
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules.work import items
from workseal.rules.work.items import MergeStatus
from workseal.schema.context import Info
from workseal.schema.items import Item
from workseal.schema.orchestration import OrchestrationInput, TestResultInput


@mutation(Item, SetOrchestration)
async def set_orchestration(info: Info, item_id: ID, meta: OrchestrationInput) -> items.Item:
    """As `updateOrchestration`, but what is left out is cleared. The assignment and the merge
    status hold work back, so they change only when named."""
    done = await send(info, SetOrchestration(item_id, meta.value()))
    return await done.item_even_if_withheld(item_id)


@mutation(Item, UpdateOrchestration)
async def update_orchestration(
    info: Info, item_id: ID, patch: OrchestrationInput, if_merge_status: MergeStatus | None = None
) -> items.Item:
    """As its holder, a steward or a maintainer, change an item's orchestration. Absent fields stay,
    and null clears. MERGED and NOT_APPLICABLE, which are for a merge steward or a maintainer
    who didn't work on the item, complete it if nothing else is in the way. They and MERGING are
    refused while its last test run has failed."""
    done = await send(info, UpdateOrchestration(item_id, patch.value(), if_merge_status))
    return await done.item_even_if_withheld(item_id)


@mutation(Item, RecordTestResult)
async def record_test_result(info: Info, item_id: ID, result: TestResultInput) -> items.Item:
    """As its holder, a steward or a maintainer, record a run of an item's tests."""
    done = await send(info, RecordTestResult(item_id, vars(result)))
    return await done.item_even_if_withheld(item_id)
