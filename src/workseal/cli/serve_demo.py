"""The made-up project of `serve --demo`, loaded through the public API like any other."""

from workseal.client import Client, Event, Home, NewItem, Refused

AGENT = "builder"
SPARE_WORKSPACE = "demo"  # Where it goes if the default workspace has real work.

TOUR = {
    "Take the first ready item": ("workseal ready", f"workseal claim --as {AGENT}"),
    "Finishing it is refused, as it has no evidence": (f"workseal done cart --as {AGENT}",),
    "With a signed note it is accepted": (
        f'workseal note cart --key evidence "12 tests pass" --as {AGENT}',
        f"workseal done cart --as {AGENT}",
    ),
    "See a team at work": ("workseal agent list", "workseal brief index"),
    "Completing a reviewed item is refused until it is merged": (
        "workseal done covers --as merger",
    ),
    "Merging completes it": (
        "workseal merge covers merging --as merger",
        "workseal merge covers merged --as merger",
    ),
}

# The demo has types of its own, so that items added or imported beside it need no notes.
_CONFIG = """\
work_item_schemas:
  change:
    notes:
      - key: evidence
        role: work
        required: true
        description: What shows that the change works
        guidance: Name the tests that you ran, and what they gave.
  story:
    merge: required
    notes:
      - {key: evidence, role: work, required: true, description: What shows that it works}
      - {key: verdict, role: review, required: true, description: Why it can be merged}
"""

_ROOT = "checkout"
_ITEMS: list[NewItem] = [
    {
        "id": _ROOT,
        "title": "Let customers pay online",
        "description": "A bookshop takes its orders by phone. Give it a checkout.",
        "type": "epic",
        "priority": 1,
    },
    {
        "id": "cart",
        "title": "Keep a cart between visits",
        "description": "Store it on the server, so that it follows a customer to another device.",
        "type": "change",
        "priority": 1,
        "parent_id": _ROOT,
    },
    {
        "id": "payment",
        "metadata": {"team": "billing"},
        "title": "Charge a card for the cart",
        "description": "A retry must never charge twice.",
        "type": "change",
        "priority": 1,
        "parent_id": _ROOT,
        "blocked_by": ["cart"],
    },
    {
        "id": "receipt",
        "title": "E-mail a receipt after payment",
        "type": "change",
        "parent_id": _ROOT,
        "blocked_by": ["payment"],
    },
    {"id": "returns", "title": "Write the returns policy", "priority": 3, "parent_id": _ROOT},
    {"id": "launch", "title": "Announce online ordering", "blocked_by": [_ROOT]},
]


def creation_of(operator: Client, item_id: str) -> Event | None:
    """Return the event that created an item. The log has it even if the item has been deleted."""
    try:
        created = operator.events(item_id=item_id, kinds=["item.created"], first=1, trust="ANY")
    except Refused as refused:
        if refused.code != "NOT_FOUND":
            raise
        return None
    return next(iter(created.nodes), None)


def has_room(operator: Client) -> bool:
    """Whether the workspace has no items, or is where the demo was loaded before."""
    # Real work may have an item with the root's id, so the title is compared too.
    if created := creation_of(operator, _ROOT):
        return bool((created.detail or {}).get("title") == _ITEMS[0]["title"])
    return not operator.items(first=1, trust="ANY")


def load(operator: Client, home: Home) -> None:
    """Load the demo. Steps already done are skipped, so a restart repeats and undoes nothing."""
    if creation_of(operator, _ROOT):
        return
    if operator.actor(AGENT) is None:
        operator.enroll_actor(home.ensure_key(AGENT).did, AGENT)
    if operator.workspace().config is None:
        operator.configure(_CONFIG)
    operator.create_items(_ITEMS)
