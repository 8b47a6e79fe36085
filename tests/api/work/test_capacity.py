"""How many claims an actor may hold."""

from support.stories import at_once, codes, plan, refusals, successes


def test_an_agent_holds_one_task_and_never_drops_it_silently(worker, refuses):
    plan(worker, "a", "b")
    worker.claim_item("a")

    with refuses("AT_CAPACITY", ids=["a"]):
        worker.claim_item("b")
    with refuses("AT_CAPACITY", ids=["a"]):
        worker.claim_next()
    with refuses("AT_CAPACITY", ids=["a"]):
        worker.advance("b", "START")

    worker.release_claim("a")
    assert worker.claim_next().item_id == "b"


def test_a_person_has_no_limit_unless_given_one(enrol, refuses):
    person = enrol("person", kind="PERSON")
    limited = enrol("limited", kind="PERSON", max_concurrent_tasks=2)
    plan(person, *"abcdef")

    taken = [client.claim_next().item_id for client in (person, person, person, limited, limited)]

    assert taken == list("abcde")
    with refuses("AT_CAPACITY", ids=["d", "e"]):
        limited.claim_next()


def test_claims_below_a_held_item_are_free(worker, refuses):
    plan(worker, "mine", urgent={"priority": 0})
    worker.claim_item("mine")
    plan(worker, a={"parent_id": "mine"}, b={"parent_id": "mine"}, deep={"parent_id": "b"})

    assert worker.claim_item("a").item.role == "WORK"
    assert worker.claim_next().item_id == "deep"
    with refuses("AT_CAPACITY", ids=["mine"]):
        worker.claim_next()


def test_a_full_agent_takes_the_most_urgent_work_below_any_of_its_tasks(enrol):
    agent = enrol("agent", max_concurrent_tasks=2)
    for task in plan(agent, "a", "b"):
        agent.claim_item(task.id)
    plan(agent, elsewhere={"priority": 0})
    below = {"a4": 4, "b3": 3, "b0": 0, "a1": 1}
    plan(agent, **{name: {"parent_id": name[0], "priority": n} for name, n in below.items()})

    assert [agent.claim_next().item_id for _ in below] == ["b0", "a1", "b3", "a4"]


def test_claim_next_skips_what_the_caller_could_not_claim_however_much(worker):
    plan(worker, "epic", mine={"parent_id": "epic"})
    worker.claim_item("mine")
    plan(worker, **{f"other{n}": {"parent_id": "epic"} for n in range(70)})
    plan(worker, part={"parent_id": "mine", "priority": 4})

    assert worker.claim_next({"under": "epic"}).item_id == "part"


def test_parallel_claims_cannot_overfill_an_agent(worker):
    plan(worker, *"abcdefgh")

    outcomes = at_once([worker.claim_next] * 8)

    assert successes(outcomes) == worker.claims_of("worker")
    assert codes(refusals(outcomes)) == ["AT_CAPACITY"] * 7
