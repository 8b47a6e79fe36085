"""What is given to write protected task state."""

from datetime import datetime
from typing import Any

from strawberry import ID
from strawberry.scalars import JSON

from workseal.rules.fleet.task_states import (
    ActionOutcome,
    ActionStatus,
    Authority,
    Cancellation,
    Completion,
    Confirmation,
    Delta,
    Source,
    StateCategory,
    StateNote,
)
from workseal.schema.declare import doc, given


@given
class SourceInput:
    """Where a note or a confirmation comes from."""

    label: str = doc("At most 400 characters.")
    turn_id: str | None = doc("The turn of a conversation.", default=None)
    evidence: str | None = doc("At most 2,000 characters.", default=None)

    def value(self) -> Source:
        return Source(**vars(self))


@given
class StateNoteInput:
    """A note for an item's protected state."""

    id: ID = doc("At most 128 characters, and not that of a note that is still kept.")
    category: StateCategory = doc("What it is about.")
    text: str = doc("At most 2,000 characters.")
    source: SourceInput = doc("Where it comes from.")
    uncertainty: str | None = doc("At most 400 characters.", default=None)
    supersedes: ID | None = doc("For a host: an active note of the same category.", default=None)
    conflicts_with: list[ID] | None = doc("Up to 20 notes that it disagrees with.", default=None)

    def value(self, authority: Authority) -> StateNote:
        conflicts = tuple(dict.fromkeys(self.conflicts_with or ()))
        fields: dict[str, Any] = vars(self) | {
            "source": self.source.value(),
            "conflicts_with": conflicts,
        }
        return StateNote(**fields, authority=authority)


@given
class ReceiptInput:
    """What a tool did. Send it again as more is known; once SETTLED, only `evidence` may change."""

    execution_id: ID = doc("Your id for this call, of at most 256 characters.")
    tool_name: str = doc("The tool.")
    outcome: ActionOutcome = doc("What the tool reported.")
    completion: Completion = doc("Whether its effects are over.")
    call_id: str | None = doc("The model's id for the call.", default=None)
    run_id: str | None = doc("The run that it was part of.", default=None)
    cancellation: Cancellation | None = doc("Whether it was cancelled.", default=None)
    execution_started: bool | None = doc("Whether the tool began.", default=None)
    started_at: datetime | None = doc("When it began.", default=None)
    duration_ms: int | None = doc("How long it took.", default=None)
    timeout_ms: int | None = doc("How long it was given.", default=None)
    evidence: str | None = doc("At most 2,000 characters.", default=None)


@given
class ConfirmationInput:
    """A host's word on what became of an action. A later one replaces it."""

    execution_id: ID = doc("The action.")
    status: ActionStatus = doc("What the host found.")
    source: SourceInput = doc("How it knows.")


@given
class PruneInput:
    """What to remove from the state. It stays in the log."""

    note_ids: list[ID] | None = doc("Notes that are resolved or superseded.", default=None)
    execution_ids: list[ID] | None = doc("Actions with a final status.", default=None)


@given
class TaskStateDelta:
    """A host's change. Its parts apply in this order."""

    notes: list[StateNoteInput] | None = doc("Notes to add.", default=None)
    resolve: list[ID] | None = doc("Notes that no longer hold.", default=None)
    confirm_actions: list[ConfirmationInput] | None = doc("Statuses to set.", default=None)
    prune: PruneInput | None = doc("What to remove.", default=None)
    association: JSON | None = doc("Ties the state to something of the host's.", default=None)

    def value(self) -> Delta:
        prune = self.prune or PruneInput()
        return Delta(
            notes=tuple(note.value(Authority.HOST) for note in self.notes or ()),
            resolve=tuple(self.resolve or ()),
            confirm_actions=tuple(
                Confirmation(each.execution_id, each.status, each.source.value())
                for each in self.confirm_actions or ()
            ),
            prune_notes=tuple(prune.note_ids or ()),
            prune_actions=tuple(prune.execution_ids or ()),
            association=self.association,
        )
