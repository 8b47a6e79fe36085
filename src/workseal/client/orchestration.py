"""Who works on an item and on which branch, and how its tests and its merge stand."""

from datetime import datetime
from typing import Annotated, Self, TypedDict, Unpack

from workseal.client.calls import call
from workseal.client.enums import MergeStatus, Trust
from workseal.client.frozen import frozen
from workseal.client.items import Item
from workseal.client.records import From, Record, selection
from workseal.client.session import Session, of_item
from workseal.client.wire import Json, api_input


@frozen
class TestResult(Record):
    passed: bool
    completed_at: datetime
    total_tests: int | None
    passed_tests: int | None
    failed_tests: int | None
    skipped_tests: int | None
    duration_ms: int | None
    error_message: str | None


@frozen
class Orchestration(Record):
    assigned_agent_id: Annotated[str | None, From("assignedAgent", "id")]
    assigned_agent_name: Annotated[str | None, From("assignedAgent", "name")]
    branch: str | None
    worktree: str | None
    session_id: str | None
    started_at: datetime | None
    completed_at: datetime | None
    merge_status: MergeStatus | None
    merged_at: datetime | None
    merge_failure_reason: str | None
    last_test_result: TestResult | None
    test_run_count: int

    @classmethod
    def of(cls, item: Json) -> Self | None:
        """Parse the `orchestration` field of an item, which may be null."""
        return cls.parse(item["orchestration"]) if item["orchestration"] else None


ORCHESTRATION = selection(Orchestration)


@frozen
class OrchestratedItem(Record):
    item: Annotated[Item, From()]
    orchestration: Orchestration | None


ORCHESTRATED = selection(OrchestratedItem)


class OrchestrationFields(TypedDict, total=False):
    assigned_agent: str | None
    branch: str | None
    worktree: str | None
    session_id: str | None
    merge_status: MergeStatus | None
    merge_failure_reason: str | None


class TestFigures(TypedDict, total=False):
    completed_at: datetime | None
    total_tests: int | None
    passed_tests: int | None
    failed_tests: int | None
    skipped_tests: int | None
    duration_ms: int | None
    error_message: str | None


class Orchestrations(Session):
    @call
    async def orchestration(
        self, item_id: str, *, trust: Trust | None = None
    ) -> Orchestration | None:
        query = of_item(f"orchestration {{ {ORCHESTRATION} }}")
        data = await self._item(query, id=item_id, trust=trust)
        return Orchestration.of(data)

    @call
    async def set_orchestration(
        self, item_id: str, **fields: Unpack[OrchestrationFields]
    ) -> OrchestratedItem:
        """Replace an item's orchestration. A field that is left out is cleared."""
        query = f"""mutation($id: ID!, $meta: OrchestrationInput!) {{
            setOrchestration(itemId: $id, meta: $meta) {{ {ORCHESTRATED} }}
        }}"""
        return OrchestratedItem.parse(await self._field(query, id=item_id, meta=api_input(fields)))

    @call
    async def update_orchestration(
        self,
        item_id: str,
        *,
        if_merge_status: MergeStatus | None = None,
        **patch: Unpack[OrchestrationFields],
    ) -> OrchestratedItem:
        """Edit an item's orchestration. A field that is left out stays, and None clears it."""
        query = f"""mutation($id: ID!, $patch: OrchestrationInput!, $was: MergeStatus) {{
            updateOrchestration(itemId: $id, patch: $patch, ifMergeStatus: $was) {{
                {ORCHESTRATED}
            }}
        }}"""
        return OrchestratedItem.parse(
            await self._field(query, id=item_id, patch=api_input(patch), was=if_merge_status)
        )

    @call
    async def record_test_result(
        self, item_id: str, *, passed: bool, **figures: Unpack[TestFigures]
    ) -> OrchestratedItem:
        query = f"""mutation($id: ID!, $result: TestResultInput!) {{
            recordTestResult(itemId: $id, result: $result) {{ {ORCHESTRATED} }}
        }}"""
        result = api_input({"passed": passed, **figures})
        return OrchestratedItem.parse(await self._field(query, id=item_id, result=result))
