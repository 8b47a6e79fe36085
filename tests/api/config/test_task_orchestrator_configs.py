"""Real configurations load unchanged, and the server's own advice is enough to finish an item."""

import re
from functools import partial

import pytest
from ruamel.yaml import YAML
from support.fields import ask, of_item
from support.folders import SAMPLES
from support.stories import attempt, plan

from workseal.client import Refused

DATA = SAMPLES / "task-orchestrator"

pytestmark = pytest.mark.samples


def finish(item_id, worker, reviewer):
    """Tries to complete it, and does what each refusal says. It knows nothing of the schema."""
    for _ in range(5):
        outcome = attempt(partial(worker.advance, item_id, "COMPLETE"))
        if not isinstance(outcome, Refused):
            return outcome.item
        remedies = " ".join(obstacle.remedy for obstacle in outcome.obstacles)
        for key in keys_after("under each key", remedies):
            worker.write_note(item_id, "As guided", key=key)
        for trigger in re.findall(r"\b([A-Z]+) it\b", remedies):
            worker.advance(item_id, trigger)
        for key in keys_after("Once it is in REVIEW, have a reviewer write", remedies):
            reviewer.write_note(item_id, "Checked", key=key)
    pytest.fail(f"The advice on {item_id} leads nowhere: {remedies}")


def keys_after(words, remedies):
    return [key for keys in re.findall(f"{words}: ([^.]+)", remedies) for key in keys.split(", ")]


def required_by(config, type, traits):
    schema = config["work_item_schemas"][type]
    added = [config["traits"][name] for name in (*schema.get("default_traits", ()), *traits)]
    notes = [note for source in (schema, *added) for note in source.get("notes", ())]
    return {note["key"] for note in notes if note["required"]}


@pytest.mark.parametrize("name", ["config.yaml", "shop-config.yaml"])
def test_an_item_of_each_type_is_finished_by_following_the_advice(name, owner, worker, other):
    text = (DATA / name).read_text("utf-8")
    config = YAML(typ="safe").load(text)
    types = list(config["work_item_schemas"])
    kinds = [(type, []) for type in types] + [(types[0], list(config["traits"]))]

    assert ask(owner, "configure", "config", yaml=text) == {"config": text}

    for n, (type, traits) in enumerate(kinds):
        [item] = plan(worker, **{f"i{n}": {"type": type, "traits": traits}})
        expected = of_item(worker, item.id, "expectedNotes { key required }")

        assert finish(item.id, worker, other).outcome == "DONE"
        written = {note.key for note in worker.notes(item.id)}
        assert written == {note["key"] for note in expected if note["required"]}
        assert written == required_by(config, type, traits)
