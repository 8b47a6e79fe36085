"""Configuring a workspace."""

import hashlib

from support.stories import SCHEMAS, codes, plan


def expected_keys(client, item_id):
    return [note.key for note in client.details(item_id).expected_notes]


def test_it_applies_at_once_to_existing_items_and_is_logged(owner):
    plan(owner, a={"type": "specified"})
    assert owner.obstacles("a") == []

    workspace = owner.configure(SCHEMAS)

    assert codes(owner.obstacles("a")) == ["NOTES_MISSING"]
    assert workspace == owner.workspace()
    assert workspace.config == SCHEMAS
    assert workspace.config_fingerprint == hashlib.sha256(SCHEMAS.encode()).hexdigest()
    [event] = owner.events(kinds=["workspace.configured"])
    assert (event.seq, event.detail["yaml"]) == (workspace.seq, SCHEMAS)


def test_a_schema_is_found_by_type_then_by_tag_then_default(owner):
    schemas = (
        f"{name}: {{notes: [{{key: {name}, role: work}}]}}" for name in ("x", "y", "default")
    )
    owner.configure(f"work_item_schemas: {{{', '.join(schemas)}}}")

    plan(owner, a={"type": "x", "tags": ["y"]}, b={"type": "z", "tags": ["z", "y", "x"]}, c={})

    assert [expected_keys(owner, item_id) for item_id in "abc"] == [["x"], ["y"], ["default"]]


def test_a_bad_one_is_refused_with_its_line_and_the_old_stays(schemas, owner, refuses):
    plan(owner, a={"type": "specified"})

    for second_line in (
        "publik_reads: true",
        "unverified_writes: allow",
        "public_reads: false",
        "work_item_schemas: {a: {notes: [{key: k, role: nowhere}]}}",
        "default_trust: ]",
    ):
        with refuses("INVALID") as caught:
            owner.configure(f"public_reads: true\n{second_line}")
        assert "line 2" in str(caught.value).lower()

    assert codes(owner.obstacles("a")) == ["NOTES_MISSING"]


def test_a_stale_fingerprint_is_a_conflict(owner, refuses):
    first = owner.configure(SCHEMAS).config_fingerprint
    owner.configure("public_reads: true", if_fingerprint=first)

    with refuses("CONFLICT"):
        owner.configure(SCHEMAS, if_fingerprint=first)


def test_a_setting_that_is_left_out_returns_to_its_default(owner, connect, refuses):
    owner.configure("public_reads: true")
    assert connect().workspace().config == "public_reads: true"

    owner.configure("default_trust: verified")

    with refuses("UNVERIFIED"):
        connect().workspace()


def test_min_binding_request_takes_no_write_by_token(owner, connect, wire, refuses):
    bearer = connect(token=wire.token())
    owner.configure("min_binding: request")

    with refuses("UNVERIFIED"):
        bearer.create_item("By token")

    assert [owner.create_item("By proof")] == list(bearer.items())
