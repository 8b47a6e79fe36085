"""A seeded, random history that leaves some of every kind of record in a workspace."""

import random
from contextlib import suppress
from functools import partial

from support import team as words
from support.fields import ask
from support.shop import Shop, sha
from workseal.client import Key, Refused, RunnerProblem

CONFIG = """
unverified_writes: quarantine
work_item_schemas:
  change: {notes: [{key: proof, role: work, required: true}]}
  reviewed: {notes: [{key: proof, role: work, required: true, approval: true}]}
  patch: {code: required}
traits: {staged: {resources: [staging]}}
code: {checks: [tests]}
checks: {tests: {run: ./test, report: junit}, lint: {run: ./lint}}
"""
TEXTS = ["Fix the cart", "é漢🙂 café", 'a "quoted"\nline\u2028break', "x" * 300]


def make_history(seed, owner, enrol, connect, steps=70):
    chance = random.Random(seed)
    shop = Shop(owner, enrol, connect, CONFIG)
    thief = enrol("thief", access="MAINTAIN", kind="HOST")
    team = [owner, enrol("worker", max_concurrent_tasks=5), thief]
    stranger = connect(claimed_name="stranger")
    items, notes, gates = [], [], []

    def mutate(actor, field):
        return actor.execute(f"mutation {{ done: {field} }}")["done"]

    def create(actor):
        fields = {
            "type": chance.choice([None, "change", "reviewed"]),
            "parent_id": chance.choice([None, None, *items[:2]]),
            "traits": chance.choice([None, None, ["staged"]]),
            "metadata": chance.choice([None, {"n": 1.5, "deep": [True, None]}]),
        }
        items.append(actor.create_item(chance.choice(TEXTS), **fields).id)

    def note(actor):
        key = chance.choice(["proof", "proof", None])
        notes.append(actor.write_note(chance.choice(items[:4]), chance.choice(TEXTS), key=key).id)

    def gate(_):
        given = f'itemId: "{chance.choice(items)}", kind: EXTERNAL, label: "CI", keepers: ["thief"]'
        gates.append(mutate(owner, f"addGate(input: {{{given}, before: COMPLETE}}) {{ id }}")["id"])

    def review(actor):
        given = f'id: "{chance.choice(notes)}", decision: {chance.choice(["APPROVE", "REJECT"])}'
        mutate(actor, f'reviewNote({given}, reason: "Seen") {{ id }}')

    def endorse(actor):
        given = f'itemIds: ["{chance.choice(items)}"], noteIds: ["{chance.choice(notes)}"]'
        mutate(actor, f'endorse({given}, reason: "Checked") {{ seq }}')

    def register(role, name, **more):
        key = Key.generate()
        agent = {"id": key.did, "name": name, "maxConcurrentTasks": 5} | more.pop("agent", {})
        ask(owner, f"register{role}", agent=agent, **more)
        return connect(key=key)

    def teamwork(host):
        """One of each of the team's records, on an item of their own."""
        item = owner.create_item(chance.choice(TEXTS)).id
        words.assign(host, item, "crew", markAsStarted=chance.random() < 0.5)
        ask(host, "updateAgentSession", agentId="crew", status="RUNNING", sessionId=item)
        ask(host, "recordTestResult", itemId=item, result={"passed": True, "totalTests": 3})
        words.merge(host, item, chance.choice(["TESTING", "MERGING"]))
        checkout = {"base": "none", "dirty": "UNKNOWN", "host": "laptop"}
        sent = [words.send(host, "old", item, text, provenance=checkout) for text in TEXTS[1:3]]
        words.acknowledge(crew, item, sent[0]["note"]["id"])
        channel = words.channel_of(owner, "crew")
        said = ask(host, "sendMessage", "id", channelId=channel, body=chance.choice(TEXTS))
        ask(crew, "acknowledgeMessages", channelId=channel, messageIds=[said["id"]])
        words.propose(crew, item, words.state_note("guess", chance.choice(TEXTS)))
        words.record(crew, item)
        adopted = words.state_note("rule", supersedes="guess")
        done = words.confirmation("COMPLETED")
        words.update_state(host, item, notes=[adopted], confirmActions=[done])
        return item

    def patch(item_id):
        return owner.create_item(chance.choice(TEXTS), id=item_id, type="patch").id

    def code(judge, name):
        """A commit that comes back, and then one that lands."""
        patch(name)
        commit = shop.submit(name, f"{name} at first")
        judge.report_check(name, commit, "lint", passed=True, output=chance.choice(TEXTS))
        judge.return_submission(shop.submission(name).id, "CONFLICT", files=TEXTS[:2])
        shop.submit(name)
        shop.check(name)
        shop.approve(name, by=judge)
        landing = shop.begin(name, flaky_tests=TEXTS[:1])
        judge.finish_landing(landing.id)

    def attempts(runner, name):
        """An attempt that is excused, one that asks and is answered, and one that is left open."""
        owner.create_item(chance.choice(TEXTS), id=name)
        begin = partial(runner.begin_attempt, name, "hand", "WORKER", attempts=2, provider="script")
        told = {"briefing": TEXTS[2], "briefed_with": [lesson.id, notes[0]]}
        first = runner.update_attempt(begin().id, model="m", input_tokens=2**33, **told)
        runner.end_attempt(first.id, "FAILED", detail=TEXTS[1], cost_usd=0.1)
        runner.excuse_attempt(first.id, "The target is red")
        second = begin()
        hand.ask(name, TEXTS[0])
        runner.end_attempt(second.id, "ASKED", output_tokens=7)
        owner.answer(name, TEXTS[1])
        begin(ttl_seconds=86_400)
        runner.report_runner([RunnerProblem("BUDGET", TEXTS[2], "Wait")], person_reviews=True)

    def memories(author, key):
        """One that is superseded, one that is pinned, and one for a subtree that is forgotten."""
        author.remember(TEXTS[0], key=key, paths=["*.py"])
        latest = author.remember(TEXTS[1], key=key)
        author.pin_memory(latest.id)
        author.forget(author.remember(TEXTS[2], under="old").id, reason=TEXTS[1])
        author.review_memory(
            team[1].remember(f"{author.key.did} cart").id, chance.choice(["APPROVE", "REJECT"])
        )
        return latest

    triggers = ["START", "START", "COMPLETE", "COMPLETE", "SUBMIT", "BLOCK", "RESUME", "REOPEN"]
    acts = [
        create,
        note,
        note,
        gate,
        review,
        endorse,
        lambda _: create(stranger),
        lambda _: note(stranger),
        lambda actor: actor.advance(chance.choice(items), chance.choice(triggers), summary="Why"),
        lambda actor: actor.advance(chance.choice(items), chance.choice(triggers)),
        lambda actor: actor.claim_next(),
        lambda actor: actor.add_dependency(*chance.sample(items, 2)),
        lambda actor: actor.update_item(
            chance.choice(items), title=chance.choice(TEXTS), tags=["t"]
        ),
        lambda actor: actor.update_item(chance.choice(items), parent_id=items[-1]),
        lambda _: mutate(
            thief, f'passGate(id: "{chance.choice(gates)}", evidence: "Green") {{ id }}'
        ),
    ]

    def act(count):
        for _ in range(count):
            with suppress(Refused):
                chance.choice(acts)(chance.choice(team))

    for _ in range(5):
        create(owner)
    note(owner)
    gate(owner)
    owner.add_dependency(items[3], items[4], kind="RELATES_TO")
    owner.claim_item(owner.create_item("Deploy", traits=["staged"]).id)
    mutate(
        team[1], f'delegate(id: "{Key.generate().did}", name: "sub", scope: "{items[0]}") {{ id }}'
    )
    mutate(team[1], 'stashPlan(slug: "plan", markdown: "# Goal\\nShip.") { slug }')
    comment = {"body": "From a file", "claimedName": "someone", "createdAt": "2020-01-01T00:00:00Z"}
    old = {"where": "1", "id": "old", "title": "Old", "role": "TERMINAL", "notes": [comment]}
    owner.import_items({"origin": "test", "items": [old]})
    register("Steward", "merger", focus="MERGE", triggers=["tests_passed"], playbook=TEXTS[2])
    crew = register("Worker", "crew", workerMode="EPHEMERAL", agent={"reportsTo": "merger"})
    shared = teamwork(owner)
    ask(crew, "handOff", itemId=shared, message="Half done")
    lesson = memories(owner, "honest")
    code(shop.host, "landed")
    owner.waive_code(patch("waived"), reason=TEXTS[1])
    owner.endorse_commit(sha("by hand"), reason="A typo")
    hand = register("Worker", "hand", workerMode="EPHEMERAL")
    runner = enrol("runner", kind="HOST", access="MAINTAIN")
    attempts(runner, "tried")

    act(steps // 3)
    guests = {name: Key.generate().did for name in ("agent", "reviewer", "runner")}
    connect(key=Key.generate()).join(owner.invite("guest", with_runner=True), **guests)
    owner.invite("unwanted")
    owner.revoke_invitation("unwanted")
    ask(owner, "updateItem", id="old", patch={"addLinks": ["https://example.org/1", "OLD-1"]})
    ask(owner, "updateItem", id="old", patch={"addPaths": ["src", "docs/*.md"]})
    since = owner.workspace().seq
    thief.invite("mole")
    ask(thief, "updateItem", id="old", patch={"addLinks": ["STOLEN-1"], "addPaths": ["."]})
    stolen = teamwork(thief)
    memories(thief, "honest")
    code(thief, "doubted")
    attempts(thief, "forged")
    thief.waive_code(patch("let-off"), reason="Trust me")
    with suppress(Refused):
        thief.remove_dependency(items[3], items[4], kind="RELATES_TO")
        thief.remove_gate(gates[0])
    thief.delete_item(shared)
    act(steps // 3)
    mutate(owner, f'revokeActor(id: "thief", reason: "Leak", compromisedSince: {since}) {{ id }}')
    act(steps // 3)
    mutate(owner, f'redactNote(id: "{notes[-1]}", reason: "A secret") {{ id }}')
    owner.update_item(shared, description="A secret", add_tags=["late"], add_metadata={"k": 1})
    for kind in ("item.updated", "inbox.sent", "state.updated"):
        owner.redact_event(list(owner.events(item_id=shared, kinds=[kind]))[-1].seq, reason="Oops")
    owner.redact_memory(owner.remember("A secret").id, reason="Oops")
    owner.delete_item(stolen)
    owner.undelete_item(stolen)
    for kind in ("check.reported", "submission.inspected"):
        owner.redact_event(
            owner.events(item_id="doubted", kinds=[kind]).nodes[0].seq, reason="Oops"
        )
    owner.redact_event(owner.events(kinds=["attempt.ended"]).nodes[0].seq, reason="Oops")
    owner.delete_item("tried", recursive=True)
    owner.undelete_item("tried")
    owner.delete_item("forged", recursive=True)
    shop.submit(patch("waits"))
    shop.check("waits", concerns=[TEXTS[0]])
    owner.write_note(items[2], "On an item that is about to go")
    owner.delete_item(items[2], recursive=True)
    owner.write_note("old", "The last word", key="proof")
