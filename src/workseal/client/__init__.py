"""The Python client. It signs requests, retries safely, and uses only the public API."""

from typing import TYPE_CHECKING

from workseal.client.actors import Actor, Attribution, Enrolment
from workseal.client.agents import Agent
from workseal.client.analytics import Analysis, CypherResult
from workseal.client.archives import Restored
from workseal.client.attempts import Attempt, RunnerProblem, Spending
from workseal.client.backlogs import ExportedBacklog
from workseal.client.briefings import Briefing
from workseal.client.channels import Message
from workseal.client.claims import Claim
from workseal.client.client import Client
from workseal.client.code_records import (
    Check,
    CheckDefinition,
    CodeSettings,
    Inspection,
    ItemCode,
    Landing,
    ReviewDecision,
    Submission,
    Waiver,
)
from workseal.client.deletion import Deletion, Undeletion
from workseal.client.dependencies import Dependency, NewDependency
from workseal.client.details import ItemDetails
from workseal.client.digests import Digest, DigestEntry, DigestPart
from workseal.client.errors import (
    MutationOutcome,
    Obstacle,
    Refused,
    SetupError,
    Unavailable,
    Unreachable,
    Unverified,
    WorksealError,
)
from workseal.client.events import Event
from workseal.client.gates import Gate
from workseal.client.graphs import Edge, Subgraph
from workseal.client.home import Home
from workseal.client.imports import ImportReport, Skipped
from workseal.client.inboxes import InboxDelivery, InboxNote, Provenance
from workseal.client.insight import Bottleneck, Insight
from workseal.client.invitations import Invitation
from workseal.client.items import InitialNote, Item, ItemCount, ItemFilter, NewItem, PlainItem
from workseal.client.leases import Lease
from workseal.client.memories import Memory, Recollection
from workseal.client.moves import Advance, Cascade, Move
from workseal.client.needs import Need
from workseal.client.notes import ExpectedNote, Note, Review
from workseal.client.orchestration import OrchestratedItem, Orchestration, TestResult
from workseal.client.outlines import Outline
from workseal.client.overlaps import Overlap
from workseal.client.pages import Page
from workseal.client.reasons import Reasons
from workseal.client.redaction import Redaction
from workseal.client.revocation import BriefedAttempt, Impact, Revocation
from workseal.client.search import SearchHit, SimilarHit
from workseal.client.snapshots import ItemSnapshot
from workseal.client.stashes import Plan
from workseal.client.task_states import (
    Action,
    Confirmation,
    NewStateNote,
    Source,
    StateNote,
    TaskState,
)
from workseal.client.workspaces import Progress, Workspace
from workseal.identity.keys import Key

if TYPE_CHECKING:
    from workseal.client.async_client import AsyncClient
else:

    def __getattr__(name: str) -> type:
        """Load `AsyncClient` on first use, since asyncio would slow every start of a command."""
        if name != "AsyncClient":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from workseal.client.async_client import AsyncClient

        return AsyncClient


__all__ = [
    "Action",
    "Actor",
    "Advance",
    "Agent",
    "Analysis",
    "AsyncClient",
    "Attempt",
    "Attribution",
    "Bottleneck",
    "BriefedAttempt",
    "Briefing",
    "Cascade",
    "Check",
    "CheckDefinition",
    "Claim",
    "Client",
    "CodeSettings",
    "Confirmation",
    "CypherResult",
    "Deletion",
    "Dependency",
    "Digest",
    "DigestEntry",
    "DigestPart",
    "Edge",
    "Enrolment",
    "Event",
    "ExpectedNote",
    "ExportedBacklog",
    "Gate",
    "Home",
    "Impact",
    "ImportReport",
    "InboxDelivery",
    "InboxNote",
    "InitialNote",
    "Insight",
    "Inspection",
    "Invitation",
    "Item",
    "ItemCode",
    "ItemCount",
    "ItemDetails",
    "ItemFilter",
    "ItemSnapshot",
    "Key",
    "Landing",
    "Lease",
    "Memory",
    "Message",
    "Move",
    "MutationOutcome",
    "Need",
    "NewDependency",
    "NewItem",
    "NewStateNote",
    "Note",
    "Obstacle",
    "OrchestratedItem",
    "Orchestration",
    "Outline",
    "Overlap",
    "Page",
    "PlainItem",
    "Plan",
    "Progress",
    "Provenance",
    "Reasons",
    "Recollection",
    "Redaction",
    "Refused",
    "Restored",
    "Review",
    "ReviewDecision",
    "Revocation",
    "RunnerProblem",
    "SearchHit",
    "SetupError",
    "SimilarHit",
    "Skipped",
    "Source",
    "Spending",
    "StateNote",
    "Subgraph",
    "Submission",
    "TaskState",
    "TestResult",
    "Unavailable",
    "Undeletion",
    "Unreachable",
    "Unverified",
    "Waiver",
    "WorksealError",
    "Workspace",
]
