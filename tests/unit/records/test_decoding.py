"""Reading records back from rows."""

from support.seeded import Seeded

from workseal.engine.work.claims import ClaimItem
from workseal.records import decoding, encoding
from workseal.records.rows import for_set


def test_an_item_that_is_read_beside_the_commit_of_its_claim_has_none_yet():
    shop = Seeded()
    shop.add("a")
    shop.run(ClaimItem("a"), "ann")
    stored = for_set(encoding.item(shop.item("a")))
    row = stored["plain"] | stored["times"]

    assert decoding.item(row).claim == shop.item("a").claim
    for missing in ("holder_id", "claim_seq", "claimed_at"):
        assert decoding.item(row | {missing: None}).claim is None
