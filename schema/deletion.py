"""What deleting and undeleting did."""

from dataclasses import dataclass

from strawberry import ID

from workseal.graph.read import lookups
from workseal.rules.work import claims, items
from workseal.schema import refs
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output


@dataclass(frozen=True, slots=True)
class Deleted:
    ids: list[str]
    ended_claims: list[claims.Claim]
    unblocked_ids: list[str]


@dataclass(frozen=True, slots=True)
class Undeleted:
    ids: list[str]
    not_restored: list[str]


@output
class Deletion:
    """What a delete did."""

    ids: list[ID] = doc("The items deleted, each after its parent.")
    ended_claims: list[refs.Claim] = doc("The claims that were live on them.")

    @field(list[refs.Item])
    @staticmethod
    async def unblocked(root: Deleted, info: Info) -> list[items.Item]:
        """The other items that it made ready."""
        return await reader(info).all_shown(lookups.ITEM, root.unblocked_ids)


@output
class Undeletion:
    """What came back."""

    ids: list[ID] = doc("The items, each after its parent.")
    not_restored: list[str] = doc("Each dependency or gate that can't come back, and why.")
