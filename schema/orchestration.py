"""An item's orchestration."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from strawberry import ID, Maybe

from workseal.graph.read import lookups
from workseal.rules.config.workflows import workflow_of
from workseal.rules.fleet import agents, merges, orchestration
from workseal.rules.work import items
from workseal.rules.work.items import MergeStatus
from workseal.schema import refs
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output, patched


@output
class TestResult:
    """One run of an item's tests."""

    passed: bool = doc("Whether the run passed.")
    completed_at: datetime = doc("When it ended.")
    total_tests: int | None = doc("How many tests there were.")
    passed_tests: int | None = doc("How many passed.")
    failed_tests: int | None = doc("How many failed.")
    skipped_tests: int | None = doc("How many were skipped.")
    duration_ms: int | None = doc("How long it took.")
    error_message: str | None = doc("What went wrong.")


@given
class TestResultInput:
    """One run of an item's tests."""

    passed: bool = doc("True fires the stewards' `tests_passed`.")
    completed_at: datetime | None = doc("When it ended; by default now.", default=None)
    total_tests: int | None = doc("How many tests there were.", default=None)
    passed_tests: int | None = doc("How many passed.", default=None)
    failed_tests: int | None = doc("How many failed.", default=None)
    skipped_tests: int | None = doc("How many were skipped.", default=None)
    duration_ms: int | None = doc("How long it took.", default=None)
    error_message: str | None = doc("At most 4,000 characters.", default=None)


@output
class Orchestration:
    """Who is to do an item, where, and how far its merge has come. The server stamps the times."""

    @field(refs.Agent | None)
    @staticmethod
    async def assigned_agent(root: orchestration.Orchestration, info: Info) -> agents.Agent | None:
        """The agent that has the work, or that submitted it."""
        return await reader(info).shown(lookups.AGENT, root.assigned_agent_id)

    branch: str | None = doc("The git branch of the work. A successor keeps it.")
    worktree: str | None = doc("Where that is checked out. A successor keeps it.")
    session_id: str | None = doc("The session of the agent that has it.")
    started_at: datetime | None = doc("When work on it first began.")
    completed_at: datetime | None = doc("When it was last submitted.")
    merge_status: MergeStatus | None = doc("Until MERGED or NOT_APPLICABLE, it can't complete.")
    merged_at: datetime | None = doc("When it became MERGED.")
    merge_failure_reason: str | None = doc("Why its last merge failed.")
    last_test_result: TestResult | None = doc("The last run of its tests.")
    test_run_count: int = doc("How many runs have been recorded.")


@given
class OrchestrationInput:
    """Changes to an item's orchestration. Null clears."""

    assigned_agent: Maybe[ID | None] = doc("By DID or name. Setting it is `assignItem`.")
    branch: Maybe[str | None] = doc("A name that git takes.")
    worktree: Maybe[str | None] = doc("A path.")
    session_id: Maybe[str | None] = doc("The session of the agent that has it.")
    merge_status: Maybe[MergeStatus | None] = doc(
        "MERGING needs the review to be met. Clearing it needs MAINTAIN."
    )
    merge_failure_reason: Maybe[str | None] = doc("At most 4,000 characters.")

    def value(self) -> dict[str, Any]:
        return patched(self)


async def read_orchestration(item: items.Item, info: Info) -> orchestration.Orchestration | None:
    stored = await reader(info).shown(
        lookups.ORCHESTRATION, item.id if item.is_orchestrated else None
    )
    status = merges.merge_status(item, workflow_of(item, reader(info).view.workspace.config))
    if (stored and stored.merge_status) or status is None:
        return stored
    return replace(stored or orchestration.Orchestration(item.id), merge_status=status)


@field(Orchestration | None)
async def orchestration_of(root: items.Item, info: Info) -> orchestration.Orchestration | None:
    """Its agent, branch and merge. Null if it was never assigned, and needs no merge."""
    return await read_orchestration(root, info)
