"""Stashed plans."""

from workseal.graph.read import lookups
from workseal.rules.work import items, plans
from workseal.schema import refs
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output


@output
class Plan:
    """Markdown kept under a slug, for `createItems` to copy sections of into notes."""

    slug: str = doc("Its name in the workspace.")
    markdown: str = doc("Exactly as written.")

    @field(refs.Item | None)
    @staticmethod
    async def adopted_by(root: plans.Plan, info: Info) -> items.Item | None:
        """The top item of the first call that copied from it. After that it can't be rewritten."""
        return await reader(info).shown(lookups.ITEM, root.adopted_by_id)

    attribution: refs.Attribution = doc("Who last wrote it.")
