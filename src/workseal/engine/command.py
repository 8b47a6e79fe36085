"""A command: one mutation as data, with who may send it, what it loads and what it does.

Its phases, in order:
1. `check` looks at its arguments alone.
2. `prepare` does slow work that needs no lock, such as checking a signature.
3. `prefetch` names records for the writer to load with the rest of the batch.
4. `admit` runs in the writer, and refuses a caller who may not send it.
5. `apply` asks the rules, logs events and changes the working set.
6. `follow_up`, in `derived/`, brings up to date whatever follows from those changes.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, Protocol, Self, TypeVar

from workseal.engine.change import Change
from workseal.engine.prefetch import Wanted
from workseal.engine.ready_queue import ClaimFilter
from workseal.refusals import Checks
from workseal.rules.trust.actors import Access
from workseal.rules.trust.callers import Caller, admit_write
from workseal.rules.work.items import Item
from workseal.rules.workspaces import Workspace

R = TypeVar("R")


class Services(Protocol):
    """What `prepare` may ask of the server. Each method raises a `Refusal` if the answer is no."""

    @property
    def workspace(self) -> str: ...

    def check_actor_id(self, actor_id: str) -> None:
        """Refuse an id that the server could never verify."""

    async def check_signature(
        self, signature: str, item_id: str, key: str | None, body: str
    ) -> str:
        """Refuse unless the caller signed this note. Returns the public key."""

    async def admitted(self, workspace: str) -> tuple[Workspace, Caller]:
        """A workspace, and the caller as that workspace knows it."""

    async def item_in(self, workspace: Workspace, caller: Caller, item_id: str) -> Item:
        """An item of another workspace, whatever its trust."""


class Command(ABC, Generic[R]):
    """A subclass is a frozen dataclass, named for its mutation.

    `R` is its result: JSON that names records by their keys. A result is stored for a day to answer
    a repeated request, even after an upgrade, so its shape is stored data.
    """

    access: ClassVar[Access]
    is_open_to_quarantine: ClassVar[bool] = False  # Anyone may send it, if there is a quarantine.
    is_for_newcomers: ClassVar[bool] = False  # A key that is not yet enrolled may send it.
    creates_workspace: ClassVar[bool] = False
    runs_during_withdrawal: ClassVar[bool] = False
    # It may run while a large change has closed the workspace. It calls `follow_up` itself, as the
    # author of that change.
    finishes_large_change: ClassVar[bool] = False
    # It belongs to the agents' loop. Only batches of such commands pass their working set on.
    is_routine: ClassVar[bool] = False

    @classmethod
    def command_name(cls) -> str:
        """The name of its mutation, such as `advanceItem`."""
        return cls.__name__[0].lower() + cls.__name__[1:]

    @property
    def runs_alone(self) -> bool:
        """Whether it needs a batch of its own, because it changes what is trusted, the shape of the
        tree or the configuration. The other commands of a batch assume that those don't change."""
        return False

    @property
    def is_dry_run(self) -> bool:
        """Whether its changes are discarded, even if it succeeds."""
        return False

    @property
    def may_claim(self) -> bool:
        """Whether to prefetch the claims that its caller has, for the check on capacity."""
        return False

    @property
    def claim_filter(self) -> ClaimFilter | None:
        """Set if it picks from the ready queue, whose front is then prefetched."""
        return None

    def is_final(self, result: R) -> bool:
        """Whether a repeat of its request gets this result. If not, the repeat runs it again."""
        return True

    def check(self) -> Checks:
        return ()

    async def prepare(self, services: Services) -> Self:
        """Returns the command to run, which may be a copy with more fields set."""
        return self

    def prefetch(self) -> Wanted:
        return set()

    @abstractmethod
    async def apply(self, change: Change) -> R:
        """Raise a `Refusal` to refuse. Whatever it has changed by then is discarded."""

    def admit(self, caller: Caller, workspace: Workspace) -> Caller:
        """Refuse a caller who may not send it. Returns the caller as the log will record it."""
        needed = None if self.is_open_to_quarantine else self.access
        return admit_write(caller, workspace.config, needed)

    async def admit_early(self, services: Services) -> Caller:
        """For `prepare`, so that a caller whom the writer would refuse causes no slow work."""
        workspace, caller = await services.admitted(services.workspace)
        return self.admit(caller, workspace)
