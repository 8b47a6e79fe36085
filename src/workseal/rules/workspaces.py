"""A workspace: one graph, one log and one configuration."""

import hashlib
import re
from dataclasses import dataclass

from workseal.refusals import Code, Obstacle, invalid
from workseal.rules.config.model import Config
from workseal.rules.documents import document
from workseal.rules.large_changes import LargeChange, under_way
from workseal.rules.trust.attribution import Trust

DEFAULT_WORKSPACE = "default"
RESTORING = -1  # The `seq` of a workspace that a restore has closed.

NOT_AN_OPERATOR = Obstacle(
    Code.FORBIDDEN,
    message="Only an operator of this server may create a workspace.",
    remedy="Ask an operator: the user who runs the server, or a DID in WORKSEAL_OPERATORS.",
)

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


@document
@dataclass(frozen=True, slots=True)
class PendingWithdrawal:
    """What is left to do of a revocation that is too large for one transaction."""

    seq: int  # The revocation's event.
    actor_ids: tuple[str, ...]
    since: int | None  # The first of their events to withdraw. None: only end their claims.
    before: int  # Their events from this one on are withdrawn already.


@dataclass(frozen=True, slots=True)
class Workspace:
    name: str
    seq: int  # The newest event; 0 only while the workspace is being made.
    head: str | None  # That event's hash.
    next_item: int  # Where the search for a free `w-N` starts.
    config_text: str | None  # The YAML, as it was given.
    config_fingerprint: str | None
    config: Config
    triggers: tuple[str, ...] = ()  # All its stewards' triggers, so that few writes load them.
    withdrawals: tuple[PendingWithdrawal, ...] = ()  # Those under way, oldest first.
    large_change: LargeChange | None = None  # While there is one, the workspace is closed.
    last_large_id: str | None = None  # The id of the last large change that began.
    is_exporting: bool = False  # While it is, each save notes which records it changed.
    noted: int = 0  # How many saves have done that.
    stamp: str = ""  # New with every write, so a batch can tell that nobody has written since.

    @property
    def default_trust(self) -> Trust:
        return self.config.default_trust


def fingerprint(config: str) -> str:
    return hashlib.sha256(config.encode()).hexdigest()


def check_name(name: str) -> Obstacle | None:
    if _NAME.fullmatch(name):
        return None
    return invalid(
        "A workspace's name",
        "must be 1 to 64 letters, digits, '.', '_' or '-', from a letter or digit",
    )


def not_open(workspace: Workspace) -> Obstacle | None:
    if workspace.seq != RESTORING:
        return None
    return Obstacle(
        Code.UNAVAILABLE,
        message=f"The workspace {workspace.name} is being restored.",
        remedy="Wait for that to end. If it was cut short, restore again.",
        ids=(workspace.name,),
        retry_after_ms=5_000,
    )


def still_changing(workspace: Workspace) -> Obstacle | None:
    return under_way(workspace.name, workspace.large_change)


def still_withdrawing(workspace: Workspace) -> Obstacle | None:
    """Until a withdrawal is finished, a gate might open on a record that it has yet to reach."""
    if not workspace.withdrawals:
        return None
    return Obstacle(
        Code.UNAVAILABLE,
        message=f"The workspace {workspace.name} is finishing the revocation of event "
        f"{workspace.withdrawals[0].seq}, and takes no other write or export until then.",
        remedy="It finishes by itself. Try again shortly.",
        ids=(workspace.name,),
        retry_after_ms=1_000,
    )


def name_taken(workspace: Workspace) -> Obstacle | None:
    if not workspace.seq:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"The workspace {workspace.name} already exists.",
        remedy="Use it, or choose another name.",
    )


def config_changed(workspace: Workspace, expected: str | None) -> Obstacle | None:
    if expected is None or expected == workspace.config_fingerprint:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"The configuration has changed, to fingerprint {workspace.config_fingerprint}.",
        remedy="Read `workspace.config_text` again, and make your change to that.",
    )
