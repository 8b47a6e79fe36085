"""The runner and the server are ended at the worst moments, and started again."""

import os
import signal
import sys
from itertools import count

import pytest
from support import dying_runner
from support.nights import eventually
from support.servers import free_port, serving, using

# KILL_STRIDE=1 tries every step. By default it is every seventh, to keep the suite quick.
STRIDE = int(os.environ.get("KILL_STRIDE", 7))


def test_killed_at_each_step_it_loses_no_work_lands_nothing_twice_and_resets_no_count(night):
    night.configure()
    # Each run of an agent leaves a file of its own, and says so.
    night.script(
        None, 'work "$WORKSEAL_ITEM-$WORKSEAL_ATTEMPT"; cost 0.25; echo Wrote', "approve; cost 0.25"
    )
    items = []
    for step in count(1, STRIDE):
        items.append(item_id := f"item{step}")
        night.add(item_id)
        program = (sys.executable, dying_runner.__file__, str(step))
        with night.running("--until-idle", program=program) as runner:
            if runner.wait(120) == 0:
                break
            assert runner.returncode == -signal.SIGKILL
        before = list(night.owner.attempts(item_id))

        night.run()

        assert night.main.landed() == items
        attempts = night.attempts(item_id)
        assert {each.id for each in before} <= {each.id for each in night.owner.attempts(item_id)}
        assert [each.number for each in attempts] == list(range(1, len(attempts) + 1))
        logs = {a: night.folder.log(item_id, a.id) for a in night.owner.attempts(item_id)}
        ran = [a for a, log in logs.items() if log.exists() and "USAGE" in log.read_text()]
        assert {each.cost_usd for each in ran} == {0.25}
        written = [f"{item_id}-{each.number}.py" for each in ran if each.role == "WORKER"]
        assert night.main.git("ls-files", f"{item_id}-*").split() == sorted(written)
        assert len(night.owner.item_submissions(item_id)) == 1
        assert [*night.folder.cloned_items(), *night.folder.attempts.glob("*")] == []
    assert step > 20
    assert not list(night.owner.attempts(is_open=True))
    night.verify()


@pytest.mark.parametrize("options", [(), ("--no-sandbox", "--as", "runner")])
def test_after_sigkill_no_agent_lives_on_and_the_lost_attempt_counts(night, options):
    night.add("cart", "is_first || exit 0; work; cost 2; setsid sleep 600 & await never")
    with night.running(*options) as runner:
        eventually(lambda: "waiting" in night.log("cart"))
        assert night.agents_alive()
        assert "Another `workseal run`" in night.run(status=1).err
        runner.kill()
    eventually(lambda: not night.agents_alive(), 20)

    night.run()

    lost, second = night.attempts("cart")
    assert (lost.outcome, lost.is_counted, lost.cost_usd) == ("LOST", True, 2)
    assert (second.outcome, second.number) == ("SUBMITTED", 2)
    assert night.main.git("ls-files", "cart.py")
    assert night.owner.actor(f"{lost.agent_name}.{lost.id}").expires_at < second.started_at


def test_ctrl_c_keeps_the_work_frees_the_item_and_spends_no_attempt(night):
    night.add("cart", "[ -e cart.py ] || { work; await never; }")
    night.configure("[ ! -e slow.py ] || sleep 600", check={"report": None}, reviews=0)
    night.add("slow")
    with night.running() as runner:
        eventually(lambda: "waiting" in night.log("cart"))
        eventually(
            lambda: (
                len(list(night.owner.agents({"session_status": "RUNNING"}))) == 2
                and night.outcomes("slow") == ["SUBMITTED"]
            )
        )

        runner.send_signal(signal.SIGINT)

        assert runner.wait(60) == 0
    assert "Landed 0 items." in runner.output.read_text()
    assert night.agents_alive() == []
    assert [(a.outcome, a.is_counted) for a in night.attempts("cart")] == [("STOPPED", False)]
    assert night.owner.item("cart").is_ready
    assert night.owner.item_code("slow").submission.checks == ()  # It has not failed.
    night.configure(reviews=0)
    night.run(attempts=1)
    assert sorted(night.main.landed()) == ["cart", "slow"]


def test_the_server_may_restart_in_the_middle_of_an_attempt(night, server, database, monkeypatch):
    port = free_port()
    monkeypatch.setenv("WORKSEAL_URL", f"http://127.0.0.1:{port}")
    night.set(claim_seconds=5)
    night.add("long", "work; cost 1; await back")
    night.add("ends", "await down; work; cost 1; echo Done")
    with (
        serving(server.home, port=port, **using(database)) as first,
        night.running("--until-idle") as runner,
    ):
        eventually(lambda: "waiting" in night.log("long") and "waiting" in night.log("ends"))
        first.process.kill()
        night.signal("down")
        eventually(lambda: "Done" in night.log("ends"))
        eventually(lambda: night.owner.item("long").is_ready)  # Its claim has lapsed.

        with serving(server.home, port=port, **using(database)):
            eventually(lambda: night.attempts("long")[0].is_held)
            night.signal("back")
            assert runner.wait(120) == 0

    assert [night.outcomes(item_id) for item_id in ("long", "ends")] == [["SUBMITTED"]] * 2
    assert sorted(night.main.landed()) == ["ends", "long"]
    assert night.owner.spending().cost_usd == 2
