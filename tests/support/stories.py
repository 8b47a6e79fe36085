"""Words that the stories share."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Barrier

from workseal.client import Refused

LONG_AGO = datetime(2001, 1, 1, tzinfo=UTC)
FAR_OFF = datetime(2201, 1, 1, tzinfo=UTC)

# Parents stay open when their last child finishes. Each other schema is picked by an item's type.
SCHEMAS = """
work_item_schemas:
  default: {lifecycle: manual}
  specified:
    notes: [{key: spec, role: queue, required: true}]
  evidenced:
    notes:
      - {key: evidence, role: work, required: true, description: Proof, guidance: Paste the run}
      - {key: aside, role: work, required: false}
  reviewed:
    notes: [{key: verdict, role: review, required: true}]
  self-reviewed:
    notes: [{key: verdict, role: review, required: true, independent: false}]
"""
QUARANTINE = "unverified_writes: quarantine\n"


def plan(client, *plain, **detailed):
    """Creates items whose ids are their titles: `plan(owner, "a", b={"blocked_by": ["a"]})`."""
    items = {name: {} for name in plain} | detailed
    return client.create_items(
        {"id": name, "title": name, **fields} for name, fields in items.items()
    )


def move(client, item_id, *triggers):
    """Gives the item after the last move."""
    return [client.advance(item_id, trigger) for trigger in triggers][-1].item


def ids(records):
    return [record.id for record in records]


def codes(obstacles):
    return [obstacle.code for obstacle in obstacles]


def eventually(condition):
    """Waits for something that the clock brings about, and gives it."""
    deadline = time.monotonic() + 60
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return outcome


def attempt(call):
    """The call's result, or its refusal."""
    try:
        return call()
    except Refused as refusal:
        return refusal


def at_once(calls):
    """Releases the calls together, and gives each one's result or refusal."""
    calls = list(calls)
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        return attempt(call)

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def refusals(outcomes):
    return [outcome for outcome in outcomes if isinstance(outcome, Refused)]


def successes(outcomes):
    return [outcome for outcome in outcomes if not isinstance(outcome, Refused)]
