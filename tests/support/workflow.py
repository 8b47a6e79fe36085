"""Words for stories of cascades, batches, leases and gates."""

from support.fields import ask, of_item, rows
from support.stories import eventually

_CASCADES = "cascades { item { id } applied obstacles { code } }"


def _reported(advance):
    """Each ancestor's id, followed by the codes of what stopped it."""
    assert all(each["applied"] != bool(each["obstacles"]) for each in advance["cascades"])
    return [
        " ".join([each["item"]["id"], *(obstacle["code"] for obstacle in each["obstacles"])])
        for each in advance["cascades"]
    ]


def cascades(client, item_id, trigger):
    """Makes the move, and gives such as `["parent", "top NOTES_MISSING"]`."""
    return _reported(ask(client, "advanceItem", _CASCADES, id=item_id, trigger=trigger))


def batch(client, *moves):
    """`batch(owner, "a START", "b CANCEL")` gives each move's cascades."""
    given = [dict(zip(("id", "trigger"), move.split(), strict=True)) for move in moves]
    return [_reported(made) for made in ask(client, "advanceItems", _CASCADES, moves=given)]


def finish_tree(client, root_id, **options):
    """Gives the ids in the order moved."""
    made = ask(client, "finishTree", "item { id }", rootId=root_id, **options)
    return [advance["item"]["id"] for advance in made]


def leases(client, **wanted):
    return [(row["resource"], row["itemId"]) for row in rows(client, "leases", _LEASE, **wanted)]


_LEASE = "resource itemId actor { name } acquiredAt expiresAt endedAt end"


def lease_history(client, **wanted):
    return rows(client, "leaseHistory", _LEASE, **wanted)


def lease_ends(client, **wanted):
    return [(row["itemId"], row["end"]) for row in lease_history(client, **wanted)]


def leases_lapse(client):
    eventually(lambda: not leases(client))


def add_gate(client, item_id, *keepers, kind="APPROVAL", label="Sign-off", **options):
    gate = {"itemId": item_id, "kind": kind, "label": label, "keepers": keepers, **options}
    return ask(client, "addGate", "id", input=gate)["id"]


def pass_gate(client, gate_id, evidence=None):
    """Gives whether it is open now."""
    return ask(client, "passGate", "isOpen", id=gate_id, evidence=evidence)["isOpen"]


def open_gates(client, item_id):
    return [
        gate["id"] for gate in of_item(client, item_id, "gates { id isOpen }") if gate["isOpen"]
    ]


def stash(client, slug, markdown):
    return ask(client, "stashPlan", "markdown", slug=slug, markdown=markdown)["markdown"]


def copying(slug, heading, key="spec"):
    """The fields of a new item whose note is a section of a plan."""
    return {"notes": [{"key": key, "plan": slug, "heading": heading}]}
