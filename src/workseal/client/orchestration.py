"""Who works on an item and on which branch, and how its tests and its merge stand."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self, TypedDict, Unpack

from workseal.client.enums import MergeStatus, Trust
from workseal.client.items import ITEM, Item
from workseal.client.session import Session
from workseal.client.wire import Json, api_input, optional_time

ORCHESTRATION = """orchestration {
    assignedAgent { id name } branch worktree sessionId startedAt completedAt
    mergeStatus mergedAt mergeFailureReason testRunCount
    lastTestResult {
        passed completedAt totalTests passedTests failedTests skippedTests durationMs errorMessage
    }
}"""
ORCHESTRATED = f"{ITEM} {ORCHESTRATION}"


@dataclass(frozen=True, slots=True)
class TestResult:
    passed: bool
    completed_at: datetime
    total_tests: int | None
    passed_tests: int | None
    failed_tests: int | None
    skipped_tests: int | None
    duration_ms: int | None
    error_message: str | None

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            passed=data["passed"],
            completed_at=datetime.fromisoformat(data["completedAt"]),
            total_tests=data["totalTests"],
            passed_tests=data["passedTests"],
            failed_tests=data["failedTests"],
            skipped_tests=data["skippedTests"],
            duration_ms=data["durationMs"],
            error_message=data["errorMessage"],
        )


@dataclass(frozen=True, slots=True)
class Orchestration:
    assigned_agent_id: str | None
    assigned_agent_name: str | None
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
        if (data := item["orchestration"]) is None:
            return None
        agent, tested = data["assignedAgent"] or {}, data["lastTestResult"]
        return cls(
            assigned_agent_id=agent.get("id"),
            assigned_agent_name=agent.get("name"),
            branch=data["branch"],
            worktree=data["worktree"],
            session_id=data["sessionId"],
            started_at=optional_time(data["startedAt"]),
            completed_at=optional_time(data["completedAt"]),
            merge_status=data["mergeStatus"],
            merged_at=optional_time(data["mergedAt"]),
            merge_failure_reason=data["mergeFailureReason"],
            last_test_result=TestResult.parse(tested) if tested else None,
            test_run_count=data["testRunCount"],
        )


@dataclass(frozen=True, slots=True)
class OrchestratedItem:
    item: Item
    orchestration: Orchestration | None

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(Item.parse(data), Orchestration.of(data))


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
    def orchestration(self, item_id: str, *, trust: Trust | None = None) -> Orchestration | None:
        query = f"""query($id: ID!, $trust: Trust) {{
            item(id: $id, trust: $trust) {{ {ORCHESTRATION} }}
        }}"""
        data = self._item(query, id=item_id, trust=trust)
        return Orchestration.of(data)

    def set_orchestration(
        self, item_id: str, **fields: Unpack[OrchestrationFields]
    ) -> OrchestratedItem:
        """A field that is left out is cleared."""
        query = f"""mutation($id: ID!, $meta: OrchestrationInput!) {{
            setOrchestration(itemId: $id, meta: $meta) {{ {ORCHESTRATED} }}
        }}"""
        return OrchestratedItem.parse(self._field(query, id=item_id, meta=api_input(fields)))

    def update_orchestration(
        self,
        item_id: str,
        *,
        if_merge_status: MergeStatus | None = None,
        **patch: Unpack[OrchestrationFields],
    ) -> OrchestratedItem:
        """A field that is left out stays; None clears it."""
        query = f"""mutation($id: ID!, $patch: OrchestrationInput!, $was: MergeStatus) {{
            updateOrchestration(itemId: $id, patch: $patch, ifMergeStatus: $was) {{
                {ORCHESTRATED}
            }}
        }}"""
        return OrchestratedItem.parse(
            self._field(query, id=item_id, patch=api_input(patch), was=if_merge_status)
        )

    def record_test_result(
        self, item_id: str, *, passed: bool, **figures: Unpack[TestFigures]
    ) -> OrchestratedItem:
        query = f"""mutation($id: ID!, $result: TestResultInput!) {{
            recordTestResult(itemId: $id, result: $result) {{ {ORCHESTRATED} }}
        }}"""
        result = api_input({"passed": passed, **figures})
        return OrchestratedItem.parse(self._field(query, id=item_id, result=result))
