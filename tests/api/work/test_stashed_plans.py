"""A plan in Markdown, whose sections become the notes of new items."""

import pytest
from support.fields import ask
from support.stories import move, plan
from support.workflow import copying, stash

LAUNCH = """# Launch

## The API & its docs
Keep it small.

### Errors
```sh
## Not a heading
```

Rollout
-------
Slowly: é漢🙂

## Rollout
Then all at once.
"""


@pytest.fixture(autouse=True)
def stashed(schemas, worker):
    stash(worker, "launch", LAUNCH)


def adopter(client):
    return ask(client, "plan", "adoptedBy { id }", slug="launch")["adoptedBy"]


def test_a_section_runs_to_the_next_heading_that_is_as_high(worker):
    api = "Keep it small.\n\n### Errors\n```sh\n## Not a heading\n```"
    sections = {
        "The API & its docs": api,
        "the-api-its-docs": api,
        "Rollout": "Slowly: é漢🙂",
        "rollout-2": "Then all at once.",
    }

    plan(worker, a={"notes": [{"key": h, "plan": "launch", "heading": h} for h in sections]})

    assert {note.key: note.body for note in worker.notes("a")} == sections


def test_a_copied_note_is_the_callers_and_meets_a_gate(other):
    plan(other, a={"type": "specified"} | copying("launch", "Rollout"))

    assert [note.attribution.actor_name for note in other.notes("a")] == ["other"]
    assert move(other, "a", "START").role == "WORK"


def test_only_its_author_rewrites_it(owner, worker, refuses):
    with refuses("FORBIDDEN"):
        stash(owner, "launch", "# Mine")

    stash(worker, "launch", "# Better")
    assert ask(owner, "plan", "markdown", slug="launch") == {"markdown": "# Better"}


def test_copying_adopts_it_for_good(owner, worker, refuses):
    assert adopter(worker) is None

    plan(worker, "epic", a={"parent_id": "epic"} | copying("launch", "Errors"))
    plan(worker, later=copying("launch", "Rollout"))

    assert adopter(worker) == {"id": "epic"}
    owner.delete_item("epic", recursive=True)
    with refuses("CONFLICT", ids=["epic"]):
        stash(worker, "launch", "# Changed")


def test_a_note_that_cannot_be_made_refuses_the_whole_call(worker, refuses):
    for code, fields in (
        ("INVALID", copying("launch", "Not a heading")),
        ("NOT_FOUND", copying("landing", "Rollout")),
        ("INVALID", {"notes": [{"key": "k"}]}),
        ("INVALID", {"notes": [{"key": "k", "plan": "launch"}]}),
        ("INVALID", {"notes": [{"key": "k", "body": "x", "plan": "launch", "heading": "Errors"}]}),
    ):
        with refuses(code):
            plan(worker, a=copying("launch", "Errors"), b=fields)
    assert ask(worker, "plan", "slug", slug="landing") is None


def test_a_stranger_cannot_adopt_or_read_a_plan_by_copying(stranger, refuses):
    with refuses("UNVERIFIED"):
        plan(stranger, q=copying("launch", "Rollout"))
