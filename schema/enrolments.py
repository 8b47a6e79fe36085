"""One key's enrolments and revocations, across workspaces."""

from datetime import datetime

from strawberry import ID

from workseal.graph.read import enrolments
from workseal.rules.trust.actors import Access
from workseal.schema.declare import doc, field, output
from workseal.schema.scalars import Seq


@output
class Enrolment:
    """What one workspace lets a key do."""

    workspace: str = doc("The workspace's name.")

    @field(str)
    @staticmethod
    def name(root: enrolments.Enrolment) -> str:
        """The actor's name there."""
        return root.actor.name

    @field(Access)
    @staticmethod
    def access(root: enrolments.Enrolment) -> Access:
        """What it may do there."""
        return root.actor.access

    @field(ID | None)
    @staticmethod
    def scope_id(root: enrolments.Enrolment) -> str | None:
        """The item that it is confined to."""
        return root.actor.scope_id

    @field(datetime | None)
    @staticmethod
    def expires_at(root: enrolments.Enrolment) -> datetime | None:
        """When its access ends by itself."""
        return root.actor.expires_at

    @field(datetime | None)
    @staticmethod
    def revoked_at(root: enrolments.Enrolment) -> datetime | None:
        """When it was revoked."""
        return root.actor.revoked_at


@output
class Revocation:
    """The end of a key's access to one workspace."""

    workspace: str = doc("The workspace's name.")
    revoked_at: datetime = doc("When it was first revoked there.")
    compromised_since: Seq | None = doc("The event there from which its writes are withdrawn.")
    is_finished: bool = doc("False while a large withdrawal goes on. It finishes by itself.")
    restored: list[str] = doc("The items, dependencies and gates that it had removed and are back.")
    not_restored: list[str] = doc("Those that can't come back, each with the reason.")
