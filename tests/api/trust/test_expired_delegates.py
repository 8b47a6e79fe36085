"""A delegate that has expired is out of sight, and no change to its parent writes to it."""

from support.fields import ask, head, rows
from support.stories import eventually, plan
from support.trust import update_actor


def names(client, **arguments):
    found = [actor["name"] for actor in rows(client, "actors", "name", **arguments)]
    assert ask(client, "actors", "totalCount", **arguments) == {"totalCount": len(found)}
    return found


def test_they_are_listed_only_if_asked_for_and_narrowed_only_if_renewed(owner, worker, delegate):
    plan(owner, "epic")
    gone = [delegate(worker, f"gone-{n}", ttlSeconds=1) for n in range(3)]
    delegate(delegate(worker, "live"), "below")
    eventually(lambda: len(rows(owner, "actors", "name")) == 4)
    assert names(owner) == ["operator", "worker", "live", "below"]
    assert len(names(owner, includeExpired=True)) == 7
    before = head(owner)

    update_actor(owner, "worker", scope="epic")

    assert head(owner) == before + 3
    assert owner.actor("below").scope_id == "epic"
    assert worker.delegate(gone[0].key.did, "gone-0").scope_id == "epic"
    update_actor(owner, "gone-1", expiresAt=None)
    assert gone[1].viewer().scope_id == "epic"
