"""The commands for inboxes, the fleet, protected state, briefings and live events."""

import shlex
import socket
import subprocess
from contextlib import closing
from itertools import islice

import pytest
from support.proxy import proxying
from support.refusals import refused
from support.stories import plan
from websockets.sync import client as sockets

from workseal.cli import events as events_command
from workseal.client.checkouts import provenance_of


@pytest.fixture
def run(workseal):
    return lambda line, **options: workseal(*shlex.split(line), **options)


def git(folder, line):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *line.split()]
    return subprocess.check_output(command, cwd=folder, text=True).strip()


def test_provenance_follows_the_checkout(tmp_path):
    def seen():
        found = provenance_of(tmp_path)
        return found.base, found.base_branch, found.base_mergebase, found.dirty

    assert seen() == ("none", None, None, "UNKNOWN")
    git(tmp_path, "init -q -b main")
    assert seen() == ("unknown", None, None, "NO")
    git(tmp_path, "commit -q --allow-empty -m one")
    first = git(tmp_path, "rev-parse HEAD")
    assert seen() == (first, "main", None, "NO")
    git(tmp_path, "switch -q -c topic")
    git(tmp_path, "commit -q --allow-empty -m two")
    (tmp_path / "new").touch()
    assert seen() == (git(tmp_path, "rev-parse HEAD"), "topic", first, "YES")


def test_a_note_is_suggested_a_recipient_sent_read_and_acknowledged(run, owner, tmp_path):
    plan(owner, "a", "c", b={"description": "Rounds prices"})
    run("claim a")
    assert "\n  b " in run("send 'Prices are in cents'", status=1).err

    run(f"send 'Prices are in cents' --to b --checkout {tmp_path}")

    assert "1 unread note" in run("show b").out
    assert "from a (which its author held)" in run("inbox b").out
    assert "> | Prices are in cents" in run("brief b").out
    run("claim b")
    assert "Acknowledged 1 note" in run("ack b --all --auto").out
    assert run("inbox b").out == "No unread notes.\n"
    assert "acknowledged automatically" in run("inbox b --all").out


def test_a_note_to_another_workspace_has_provenance_only_if_given(run, owner, connect, tmp_path):
    there = connect(key=owner.key, workspace=owner.address.workspace + "-b")
    owner.create_workspace(there.address.workspace)
    plan(owner, "a")
    plan(there, "a")

    for option in ("", f"--checkout {tmp_path}"):
        run(f"send Hello --from a --to {there.address.workspace}#a {option}")

    bare, placed = there.inbox("a")
    assert (bare.from_id, bare.provenance) == (f"{owner.address.workspace}#a", None)
    assert placed.provenance.base == "none"


def test_an_item_is_dispatched_handed_off_tested_and_merged(run, owner):
    plan(owner, "a")
    run("agent register lead --role director")
    run("agent register merger --role steward --focus merge --trigger tests_passed")
    run("agent register one --reports-to lead")
    run("agent register two --mode persistent")
    run("agent session two suspended")
    assert run("agent list --available").out == "one (ephemeral worker, idle)\n"
    assert owner.director().name == "lead"

    assert "a is claimed by one" in run("dispatch --as lead").out
    run("handoff a 'Half done' --as one")
    run("agent session two running --as two")
    assert "branch > | agent/one/a" in run("assign a two --start --as lead").out
    run("orchestrate a --session s-1 --as two")
    run("tested a passed --total 3 --as two")

    assert "assigned to two, merge pending, tests passed in run 1 (3 in all)" in run("show a").out
    assert run("list --merge pending").out.startswith("a ")
    [message] = run("channel read merger --unread --json").json["nodes"]
    run(f"channel ack merger {message['id']} --as merger")
    run("channel post merger Thanks")
    assert run("channel read merger --unread --as merger").out.splitlines()[1:] == ["> | Thanks"]
    assert owner.set_orchestration("a", branch="b", merge_status="PENDING").orchestration.branch
    run("merge a merging --if-status testing --as merger", status=1)
    run("merge a merging --as merger")
    run("merge a merged --as merger")
    assert owner.orchestration("a").merge_status == "MERGED"


def test_state_is_proposed_adopted_pruned_and_restored(run, owner, tmp_path):
    plan(owner, "a")
    run("actor add worker")
    run("claim a --as worker")
    run("state propose a guess decision 'Use SQLite' --source Trial --as worker")
    run("state record a run-1 deploy succeeded --as worker")
    run("state add a rule decision Mine --source Me --as worker", status=1)
    run("state add a rule decision 'Use Postgres' --source Call --supersedes guess")
    run("state confirm a run-1 completed --source Dashboard")
    shown = run("state show a").out
    assert "no longer in force  > | guess" in shown
    assert "confirmed as completed  > | run-1" in shown
    (tmp_path / "saved").write_text(run("state snapshot a").out)

    assert "STATE_CONFLICT" in run("state resolve a rule --revision 0", status=1).err
    run("state prune a --note guess --action run-1")
    assert "0 notes, 0 actions" in run("state resolve a rule --prune").out
    assert "2 notes, 1 action" in run(f"state restore a {tmp_path}/saved").out
    run("state restore a -", stdin=b"null", status=1)
    assert "0 notes, 0 actions" in run("state restore a --clear").out


def test_watch_prints_from_an_event_on(run, owner):
    seq = owner.workspace().seq
    plan(owner, "a", "b")

    lines = run(f"watch --after-seq {seq} --kind item.created -n 2").out.splitlines()

    assert [line.split("item.created ")[1][0] for line in lines] == ["a", "b"]


def test_following_resumes_after_a_dropped_socket(server, owner, connect, monkeypatch):
    direct, reader = sockets.connect, connect(key=owner.key, retry_seconds=300)
    outages = []
    following = reader.follow_events(on_outage=outages.append)
    with proxying(server.url) as proxy, closing(following) as events:

        def detour(url, **options):
            return direct(url, sock=socket.create_connection(proxy.server_address), **options)

        monkeypatch.setattr(sockets, "connect", detour)
        plan(owner, "a", "b")
        seen = [next(events)]
        proxy.go_down()
        plan(owner, "c")
        proxy.come_back()
        plan(owner, "d")
        seen += islice(events, 3)

    assert [event.item_id for event in seen] == ["a", "b", "c", "d"]
    assert len(outages) == 1


def test_watch_says_in_one_line_that_it_lost_the_server(server, workseal, owner, monkeypatch):
    direct, attempts, seq = sockets.connect, [], owner.workspace().seq
    plan(owner, "a")
    printed = events_command._line

    def detour(url, **options):
        if attempts:
            proxy.come_back()
            plan(owner, "b")
        attempts.append(url)
        return direct(url, sock=socket.create_connection(proxy.server_address), **options)

    def print_and_go_down(*arguments, **options):
        proxy.go_down()
        return printed(*arguments, **options)

    with proxying(server.url) as proxy:
        monkeypatch.setattr(sockets, "connect", detour)
        monkeypatch.setattr(events_command, "_line", print_and_go_down)
        watched = workseal("watch", "--after-seq", seq, "-n", 2)

    assert len(watched.out.splitlines()) == 2
    assert [line[:15] for line in watched.err.splitlines()] == ["Lost the server"]


def test_following_ends_with_the_reason_when_the_reader_is_revoked(owner, worker):
    events = worker.follow_events(after_seq=0, retry_seconds=300)
    next(events)

    owner.revoke_actor("worker", reason="Gone")

    with refused("UNVERIFIED"):
        list(events)
