"""Gates."""

from strawberry import ID

from workseal.graph.read import lookups
from workseal.refusals import Refusal, not_found
from workseal.rules.trust import actors, attribution
from workseal.rules.work import gates, items
from workseal.rules.work.gates import GateKind
from workseal.rules.work.roles import Trigger
from workseal.rules.work.situations import Situation
from workseal.schema import refs
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output
from workseal.schema.notes import read_situation
from workseal.schema.readers import Reader


async def _situation(by: Reader, item_id: str) -> Situation:
    if situation := await read_situation(by, item_id):
        return situation
    raise Refusal(not_found("item", item_id))


@output
class Gate:
    """Holds back a move of one item until its keepers pass it."""

    id: ID = doc("Made by the server.")
    item_id: ID = doc("The id of the item that it holds back.")

    @field(refs.Item)
    @staticmethod
    async def item(root: gates.Gate, info: Info) -> items.Item:
        """The item that it holds back."""
        return await reader(info).item(root.item_id)

    kind: GateKind = doc("What passing it means.")
    label: str = doc("What is being asked for.")
    before: Trigger = doc("The first move that it stops. It stops each later one too.")

    @field(list[refs.Actor])
    @staticmethod
    async def keepers(root: gates.Gate, info: Info) -> list[actors.Actor]:
        """Only they pass it."""
        return await reader(info).all_shown(lookups.ACTOR, root.keeper_ids)

    needed: int = doc("How many of its keepers must.")

    @field(list[refs.Attribution])
    @staticmethod
    async def passes(root: gates.Gate, info: Info) -> list[attribution.Attribution]:
        """Who has passed it, and still counts. Each one's gate.passed event has its evidence."""
        situation = await _situation(reader(info), root.item_id)
        counted = gates.counted(root, situation.item, situation.workers)
        events = await reader(info).all_shown(lookups.EVENT, [given.seq for given in counted])
        return [event.attribution for event in events]

    @field(bool)
    @staticmethod
    async def is_open(root: gates.Gate, info: Info) -> bool:
        """Whether enough keepers have passed it."""
        situation = await _situation(reader(info), root.item_id)
        return gates.is_open(root, situation.item, situation.workers)


@given
class GateInput:
    """A gate to add."""

    item_id: ID = doc("The item to hold back.")
    kind: GateKind = doc("What passing it means.")
    label: str = doc("What is being asked for, in up to 200 characters.")
    before: Trigger | None = doc("START, SUBMIT or COMPLETE.", default=Trigger.START)
    keepers: list[ID] = doc("The actors who may pass it, by DID or name.")
    needed: int | None = doc("How many of them must. By default all.", default=None)


@field(list[Gate])
async def gates_on(root: items.Item, info: Info) -> list[gates.Gate]:
    """Its gates, open or not, oldest first."""
    return await reader(info).shown(lookups.GATES_ON, root.id if root.gates else None) or []
