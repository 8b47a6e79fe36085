"""The blocking client, put together from one class for each feature."""

from typing import Self

from workseal.client.actors import Actors
from workseal.client.agents import Agents
from workseal.client.analytics import Analytics
from workseal.client.archives import Archives
from workseal.client.assignments import Assignments
from workseal.client.attempts import Attempts
from workseal.client.backlogs import Backlogs
from workseal.client.blocking_network import BlockingNetwork
from workseal.client.briefings import Briefings
from workseal.client.calls import Blocking
from workseal.client.channels import Channels
from workseal.client.claims import Claims
from workseal.client.deletion import Deletions
from workseal.client.dependencies import Dependencies
from workseal.client.details import Details
from workseal.client.digests import Digests
from workseal.client.events import Events
from workseal.client.gates import Gates
from workseal.client.graphs import Graphs
from workseal.client.imports import Imports
from workseal.client.inboxes import Inboxes
from workseal.client.insight import Insights
from workseal.client.invitations import Invitations
from workseal.client.items import Items
from workseal.client.landings import Landings
from workseal.client.leases import Leases
from workseal.client.memories import Memories
from workseal.client.moves import Moves
from workseal.client.needs import Needs
from workseal.client.notes import Notes
from workseal.client.orchestration import Orchestrations
from workseal.client.outlines import Outlines
from workseal.client.overlaps import Overlaps
from workseal.client.questions import Questions
from workseal.client.reasons import Explanations
from workseal.client.redaction import Redactions
from workseal.client.reviews import Reviews
from workseal.client.revocation import Revocations
from workseal.client.search import Search
from workseal.client.snapshots import Snapshots
from workseal.client.stalls import Stalls
from workseal.client.stashes import Stashes
from workseal.client.submissions import Submissions
from workseal.client.subscriptions import Subscriptions
from workseal.client.task_states import TaskStates
from workseal.client.workspaces import Workspaces


class Calls(
    Actors,
    Agents,
    Analytics,
    Archives,
    Assignments,
    Attempts,
    Backlogs,
    Briefings,
    Channels,
    Claims,
    Deletions,
    Dependencies,
    Details,
    Digests,
    Events,
    Explanations,
    Gates,
    Graphs,
    Imports,
    Inboxes,
    Insights,
    Invitations,
    Items,
    Landings,
    Leases,
    Memories,
    Moves,
    Needs,
    Notes,
    Orchestrations,
    Outlines,
    Overlaps,
    Questions,
    Redactions,
    Reviews,
    Revocations,
    Search,
    Snapshots,
    Stalls,
    Stashes,
    Submissions,
    Subscriptions,
    TaskStates,
    Workspaces,
):
    """Every call, for both clients."""


class Client(Calls, Blocking):
    """One actor's connection to one workspace. Safe to share between threads.

    with Client("http://127.0.0.1:7411", key=Home().key("builder")) as client:
        if claim := client.claim_next(wait_seconds=60):
            client.write_note(claim.item_id, "The tests pass.", key="evidence")
            client.advance(claim.item_id, "COMPLETE")
    """

    _network_type = BlockingNetwork

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
