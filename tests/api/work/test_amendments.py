"""Adding to and removing from an item's tags, traits and metadata keeps the rest."""

from concurrent.futures import ThreadPoolExecutor

from support.stories import plan

TRAITS = "traits: {staged: {resources: [staging]}, live: {resources: [production]}}"


def test_the_command_line_adds_unless_told_to_remove_or_replace(workseal, owner):
    owner.configure(TRAITS)
    plan(owner, a={"tags": ["old"], "traits": ["staged"], "metadata": {"a": 1}})

    def after(*options):
        workseal("edit", "a", *options)
        item = owner.item("a")
        return item.tags, item.traits, item.metadata

    assert after("--tag", "x", "--trait", "live", "--metadata", '{"b": 2}') == (
        ("old", "x"),
        ("staged", "live"),
        {"a": 1, "b": 2},
    )
    assert after("--remove-tag", "old", "--remove-trait", "staged", "--remove-metadata", "a") == (
        ("x",),
        ("live",),
        {"b": 2},
    )
    assert after(
        "--replace-tags", "y,z", "--replace-traits", "staged", "--replace-metadata", "[1]"
    ) == (("y", "z"), ("staged",), [1])
    assert after("--clear", "tags", "--tag", "only")[0] == ("only",)
    assert "--replace-metadata" in workseal("edit", "a", "--metadata", "[2]", status=2).err


def test_objects_within_metadata_are_merged_and_a_null_is_kept(owner):
    plan(owner, a={"metadata": {"ci": {"job": 1, "runs": [1]}, "size": 3}})

    merged = owner.update_item("a", add_metadata={"ci": {"runs": [2], "url": "u"}, "size": None})
    replaced = owner.update_item("a", remove_metadata=["ci"], add_metadata={"ci": {"job": 2}})

    assert merged.metadata == {"ci": {"job": 1, "runs": [2], "url": "u"}, "size": None}
    assert replaced.metadata == {"ci": {"job": 2}, "size": None}


def test_callers_who_add_at_once_lose_nothing(owner, connect, operator_key, replica):
    plan(owner, "a")
    clients, names = (owner, connect(replica.url, key=operator_key)), [f"n{n}" for n in range(16)]

    def add(n):
        clients[n % 2].update_item("a", add_tags=[names[n]], add_metadata={names[n]: n})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(len(names))))

    item = owner.item("a")
    assert sorted(item.tags) == sorted(item.metadata) == sorted(names)


def test_what_is_already_so_changes_nothing(owner):
    plan(owner, a={"tags": ["x"]})
    before = owner.item("a")

    after = owner.update_item("a", add_tags=["x"], remove_tags=["y"], remove_metadata=["z"])

    assert after == before


def test_the_gates_and_limits_of_replacing_hold(owner, worker, refuses):
    owner.configure(TRAITS + "\nwork_item_schemas: {bug: {notes: [{key: cause, role: work}]}}")
    full = {"tags": [f"t{n}" for n in range(100)], "metadata": {"a": "x" * 40_000}}
    plan(owner, a={"tags": ["bug"], "traits": ["staged"], "metadata": [1]}, full=full)

    for patch in (
        {"remove_traits": ["staged"]},
        {"add_traits": ["live"]},
        {"remove_tags": ["bug"]},
    ):
        with refuses("FORBIDDEN"):
            worker.update_item("a", **patch)
    for patch in ({"add_tags": ["more"]}, {"add_metadata": {"b": "x" * 40_000}}):
        with refuses("TOO_LARGE"):
            owner.update_item("full", **patch)
    for patch in ({"add_traits": ["unknown"]}, {"add_tags": [" "]}, {"add_metadata": [2]}):
        with refuses("INVALID"):
            owner.update_item("full", **patch)
    with refuses("INVALID", saying="not a JSON object"):
        owner.update_item("a", add_metadata={"b": 2})
