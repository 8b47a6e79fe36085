"""What only an item's holder may do."""

from datetime import datetime

from workseal.rules.actors import Actor
from workseal.rules.items import Item
from workseal.rules.refusals import Code, Obstacle


def holds(actor: Actor, item: Item, now: datetime) -> bool:
    claim = item.live_claim(now)
    return claim is not None and claim.actor_id in actor.acts_as


def only_holder(actor: Actor, item: Item, now: datetime, doing: str) -> Obstacle | None:
    if holds(actor, item, now):
        return None
    return Obstacle(
        Code.NOT_HOLDER,
        message=f"{doing} is for the holder of {item.id}, which {actor.name} is not.",
        remedy=f"Claim {item.id} first.",
        ids=(item.id,),
    )
