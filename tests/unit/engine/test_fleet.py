"""The commands on agents, their mail, their branches and protected state."""

import pytest
from support.seeded import CODE_KINDS, RUNNER_KINDS, Seeded

from workseal.engine.fleet.agents import RegisterSteward, RegisterWorker, UpdateAgentSession
from workseal.engine.fleet.assignments import AssignItem, HandOff
from workseal.engine.fleet.mail import AcknowledgeInbox, SendInboxNote, SendMessage
from workseal.engine.fleet.orchestration import RecordTestResult, UpdateOrchestration
from workseal.engine.fleet.task_states import ProposeTaskState, UpdateTaskState
from workseal.engine.trust.invitations import Invite, RevokeInvitation
from workseal.engine.work.claims import ClaimItem
from workseal.engine.work.deletion import DeleteItems, UndeleteItem
from workseal.engine.work.gates import AddGate, PassGate
from workseal.engine.work.plans import StashPlan
from workseal.records.kinds import AGENTS, KINDS, ORCHESTRATIONS
from workseal.rules.fleet.agents import AgentRole, Profile, SessionStatus, StewardFocus
from workseal.rules.fleet.task_states import Authority, Delta, Source, StateCategory, StateNote
from workseal.rules.work.gates import GateKind
from workseal.rules.work.items import MergeStatus


@pytest.fixture
def shop():
    seeded = Seeded("traits: {db: {resources: [db]}}")
    seeded.add("b", a={"traits": ["db"]})
    seeded.run(RegisterWorker(Profile(id="did:ann", name="ann", agent_role=AgentRole.WORKER)))
    steward = {"steward_focus": StewardFocus.MERGE, "triggers": ("tests_passed",)}
    seeded.run(
        RegisterSteward(Profile(id="did:bob", name="bob", agent_role=AgentRole.STEWARD, **steward))
    )
    return seeded


def record(shop):
    return shop.state.table(ORCHESTRATIONS)["a"]


def messages(shop):
    return [e.detail["kind"] for e in shop.events() if e.kind == "message.sent"]


def set_status(status):
    return UpdateOrchestration("a", {"merge_status": MergeStatus(status)})


def constraint(authority):
    note = StateNote(
        id="c",
        category=StateCategory.CONSTRAINT,
        text="No",
        authority=authority,
        source=Source("User"),
    )
    return Delta(notes=(note,))


def test_an_assignment_claims_names_a_branch_and_tells_the_agent(shop):
    shop.run(AssignItem("a", "ann"), "max")

    assert shop.item("a").claim.actor_id == "did:ann"
    assert (record(shop).branch, record(shop).merge_status) == ("agent/ann/a-a", "PENDING")
    assert messages(shop) == ["task-assignment"]


def test_a_handoff_frees_the_item_and_keeps_its_branch(shop):
    shop.run(AssignItem("a", "ann", start=True))
    assert shop.refused(HandOff("a", "Not mine"), "bob") == ["NOT_HOLDER"]

    shop.run(HandOff("a", "Half done"), "ann")

    assert (record(shop).assigned_agent_id, record(shop).branch) == (None, "agent/ann/a-a")


def test_a_merge_needs_passing_tests_and_completes_the_item(shop):
    shop.run(AssignItem("a", "ann", start=True))
    shop.move("a", "SUBMIT", by="ann")
    shop.run(RecordTestResult("a", {"passed": False}), "bob")
    assert shop.refused(set_status("MERGING"), "bob") == ["TESTS_FAILED"]

    shop.run(RecordTestResult("a", {"passed": True}), "bob")
    shop.run(set_status("MERGING"), "bob")
    shop.run(set_status("MERGED"), "bob")

    assert shop.item("a").is_done
    assert messages(shop) == ["task-assignment", "tests_passed"]


def test_ending_a_session_ends_its_claims(shop):
    shop.run(ClaimItem("a"), "ann")
    assert shop.refused(UpdateAgentSession("ann", SessionStatus.TERMINATED), "bob") == ["FORBIDDEN"]

    shop.run(UpdateAgentSession("ann", SessionStatus.TERMINATED), "ann")

    assert shop.item("a").claim is None


def test_an_inbox_note_is_acknowledged_once_and_by_the_holder(shop):
    seq, _ = shop.run(SendInboxNote("b", "a", "Mind the cache"), "bob")
    acknowledge = AcknowledgeInbox("a", [f"i-{seq}"])
    assert shop.refused(acknowledge, "ann") == ["NOT_HOLDER"]
    shop.run(ClaimItem("a"), "ann")

    assert [shop.run(acknowledge, "ann") for _ in range(2)] == [[seq], []]


def test_a_channel_is_closed_to_other_agents(shop):
    channel_id = shop.state.table(AGENTS)["did:ann"].channel_id

    assert shop.refused(SendMessage(channel_id, "Hello"), "bob") == ["FORBIDDEN"]


def test_an_agent_neither_writes_nor_sheds_a_hosts_note(shop):
    assert shop.refused(UpdateTaskState("a", 0, constraint(Authority.HOST)), "max") == ["FORBIDDEN"]
    shop.run(UpdateTaskState("a", 0, constraint(Authority.HOST)))

    assert shop.refused(DeleteItems(["a"]), "max") == ["FORBIDDEN"]
    assert shop.refused(UpdateTaskState("a", 0, Delta(resolve=("c",)))) == ["STATE_CONFLICT"]


@pytest.mark.parametrize(
    "kind",
    [kind for kind in KINDS if kind not in CODE_KINDS + RUNNER_KINDS],
    ids=lambda kind: kind.name,
)
def test_each_record_is_the_fold_of_its_events(shop, kind):
    shop.run(StashPlan("p", "# Plan"))
    shop.run(Invite("guest", "0" * 64))
    shop.run(RevokeInvitation("guest"))
    shop.run(PassGate(shop.run(AddGate("a", GateKind.APPROVAL, "Go?", ["bob"]))), "bob")
    shop.run(AssignItem("a", "ann", start=True))
    shop.run(ProposeTaskState("a", 0, constraint(Authority.PROPOSAL)), "ann")
    shop.run(UpdateAgentSession("ann", SessionStatus.RUNNING, "s-1"), "ann")
    shop.run(DeleteItems(["a"]))
    shop.run(UndeleteItem("a"))

    by_key = kind.events_by_key(shop.events())
    folded = {
        key: kind.fold(events, lambda e: e.attribution.actor_id) for key, events in by_key.items()
    }

    assert folded
    assert folded == {kind.key_of(each): each for each in shop.state.table(kind).peek_all()}
