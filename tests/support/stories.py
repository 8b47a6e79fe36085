"""Words that the stories share."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Barrier

from workseal.client import Refused

LONG_AGO = datetime(2001, 1, 1, tzinfo=UTC)
FAR_OFF = datetime(2201, 1, 1, tzinfo=UTC)

# A parent with no type stays open when its last child finishes. An item's type picks any other.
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
  automatic: {lifecycle: auto}
  reopening: {lifecycle: auto-reopen}
  merged:
    merge: required
    notes: [{key: verdict, role: review, required: true}]
  staged: {default_traits: [db]}
  approved:
    notes: [{key: design, role: work, required: true, approval: true}]
traits:
  db: {resources: [db]}
  rig: {resources: [rig]}
  brief: {resources: [{key: db, ttlSeconds: 1}]}
  audited:
    notes: [{key: audit, role: review, required: true}]
"""
QUARANTINE = "unverified_writes: quarantine\n"


def plan(client, *plain, **detailed):
    """Creates items whose ids are their titles: `plan(owner, "a", b={"blocked_by": ["a"]})`."""
    items = {name: {} for name in plain} | detailed
    return client.create_items(
        {"id": name, "title": name, **fields} for name, fields in items.items()
    )


def line(client, *names, **fields):
    """Creates items that share these fields, each the parent of the next."""
    parents = zip(names, (None, *names), strict=False)
    return plan(client, **{name: {"parent_id": above, **fields} for name, above in parents})


def roles(client, *item_ids):
    found = {item.id: item.role for item in client.items({"ids": item_ids})}
    return [found[item_id] for item_id in item_ids]


def move(client, item_id, *triggers):
    """Gives the item after the last move."""
    return [client.advance(item_id, trigger) for trigger in triggers][-1].item


def ids(records):
    return [record.id for record in records]


def codes(obstacles):
    return [obstacle.code for obstacle in obstacles]


def eventually(condition, seconds=60):
    """Waits for something that the clock brings about, and gives it."""
    deadline = time.monotonic() + seconds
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
