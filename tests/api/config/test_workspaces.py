"""Workspaces share nothing."""

from support.stories import ids, plan


def test_an_operator_owns_a_new_workspace_as_a_person(owner, workspace):
    me = owner.viewer()

    assert (me.kind, me.access, me.max_concurrent_tasks) == ("PERSON", "OWN", None)
    assert (owner.workspace().name, owner.workspace().default_trust) == (workspace, "VERIFIED")


def test_only_an_operator_creates_one(enrol, refuses):
    second_owner = enrol("second", access="OWN")

    with refuses("FORBIDDEN", saying="operator"):
        second_owner.create_workspace("theirs")


def test_a_name_is_plain_and_used_once(owner, workspace, refuses):
    with refuses("CONFLICT"):
        owner.create_workspace(workspace)
    for bad in ("", "a/b", "..", "a b", "x" * 65):
        with refuses("INVALID", saying="name"):
            owner.create_workspace(bad)


def test_using_a_workspace_does_not_create_it(owner, connect, workspace, refuses, bolt):
    lost = connect(key=owner.key, workspace=f"{workspace}-not")

    for use in (lost.items, lost.claim_next):
        with refuses("NOT_FOUND"):
            use()
    assert bolt("MATCH (w:Workspace {name: $name}) RETURN w", name=f"{workspace}-not") == []


def test_nothing_crosses_between_two(owner, worker, connect, new_workspace, refuses, bolt):
    name = new_workspace()
    there = connect(key=owner.key, workspace=name)
    plan(there, "only-there", a={"title": "walrus", "blocked_by": ["only-there"]})
    there.write_note("a", "walrus")
    plan(owner, "a", b={"parent_id": "a"})
    owner.claim_item("b")

    assert ids(owner.items()) == ["a", "b"]
    assert not any([owner.search("walrus"), owner.notes("a"), owner.dependencies("a")])
    assert there.claims_of("operator") == []
    with refuses("NOT_FOUND"):
        owner.add_dependency("only-there", "a")
    with refuses("UNVERIFIED"):
        connect(key=worker.key, workspace=name).items()
    owner.delete_item("a", recursive=True)
    assert len(there.search("walrus").nodes) == 2
    crossing = "MATCH (n {workspace: $name})--(m) WHERE m.workspace <> $name RETURN m"
    assert bolt(crossing, name=name) == []
