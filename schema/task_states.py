"""Protected task state."""

from datetime import datetime
from typing import Any

from strawberry import ID
from strawberry.scalars import JSON

from workseal.graph.read import lookups
from workseal.rules.fleet import state_checks, state_snapshots, task_states
from workseal.rules.fleet.task_states import (
    ActionOutcome,
    ActionStatus,
    Authority,
    Cancellation,
    Completion,
    StateCategory,
)
from workseal.rules.trust import attribution
from workseal.rules.work import items
from workseal.schema import refs
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output
from workseal.text.tokens import tokens_in


@output
class Source:
    """Where a note or a confirmation says that it comes from."""

    label: str = doc("Such as `Confirmed by the user`.")
    turn_id: str | None = doc("The turn of a conversation.")
    evidence: str | None = doc("What shows it.")


@output
class StateNote:
    """One thing that holds for an item, or that its agent thinks may."""

    id: ID = doc("Chosen by its author.")
    category: StateCategory = doc("What it is about.")
    text: str = doc("Exactly as written.")
    authority: Authority = doc("It comes from the author's credential, never from the input.")
    source: Source = doc("Where it comes from.")
    uncertainty: str | None = doc("What is not known about it.")
    is_active: bool = doc("False once it is resolved or superseded.")
    supersedes: ID | None = doc("The note that it corrects or adopts.")
    conflicts_with: list[ID] = doc("Notes that it disagrees with. Neither wins.")

    @field(refs.Attribution)
    @staticmethod
    async def attribution(
        root: task_states.StateNote, info: Info
    ) -> attribution.Attribution | None:
        """Who wrote it, or restored it."""
        event = await reader(info).shown(lookups.EVENT, root.seq)
        return event.attribution if event else None


@output
class Action:
    """A receipt for one call of a tool."""

    execution_id: ID = doc("Chosen by its author.")
    tool_name: str = doc("The tool.")
    outcome: ActionOutcome = doc("What the tool reported, which proves nothing done.")
    completion: Completion = doc("Whether its effects are over.")
    call_id: str | None = doc("The model's id for the call.")
    run_id: str | None = doc("The run that it was part of.")
    cancellation: Cancellation | None = doc("Whether it was cancelled.")
    execution_started: bool | None = doc("Whether the tool began.")
    started_at: datetime | None = doc("When it began.")
    duration_ms: int | None = doc("How long it took.")
    timeout_ms: int | None = doc("How long it was given.")
    evidence: str | None = doc("What shows its outcome.")
    status: ActionStatus | None = doc("Only a host's confirmation sets it.")
    status_source: Source | None = doc("Where that confirmation comes from.")


@output
class TaskState:
    """What must survive an agent's forgetting. No agent can change the host's part of it."""

    revision: int = doc(
        "Pass it with the next write. It never falls, and `recordAction` doesn't change it."
    )
    association: JSON | None = doc("What its host ties it to, such as a routine.")
    notes: list[StateNote] = doc("In the order written, with those no longer active.")
    actions: list[Action] = doc("In the order first recorded.")

    @field(int)
    @staticmethod
    def tokens(root: task_states.TaskState) -> int:
        """Its estimated size, as the limit counts it."""
        return tokens_in(state_checks.rendered(root))

    @field(JSON)
    @staticmethod
    def snapshot(root: task_states.TaskState, info: Info) -> dict[str, Any]:
        """All of it, for `restoreTaskState`."""
        return state_snapshots.snapshot(root, info.context.workspace)


@field(TaskState | None, cost=20)
async def task_state(root: items.Item, info: Info) -> task_states.TaskState | None:
    """Its protected state. Null until the first write, which names revision 0."""
    return await reader(info).shown(lookups.TASK_STATE, root.id)
