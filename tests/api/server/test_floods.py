"""Input that is huge, or that grows as it is read, is refused under a cap on memory and time."""

import subprocess
import sys
from contextlib import suppress

import pytest
from support.servers import WORKSEAL
from support.sockets import signed_in
from support.wire import outcome
from websockets.exceptions import ConnectionClosed

MIB = 2**20

YAML = {
    "doubling": "- &n0 x\n" + "".join(f"- &n{n + 1} [*n{n}, *n{n}]\n" for n in range(60)),
    "merging": "- &n0 {}\n" + "".join(f"- &n{n + 1} {{<<: [*n{n}, *n{n}]}}\n" for n in range(30)),
    "a long alias": f"[&long {'x' * 100_000}{', *long' * 4_000}]",
    "a cycle": "&itself [*itself]",
    "nesting": "[" * 130_000,
}

_LISTS = """{ items(first: $n) { nodes { ...Below } } }
    fragment Below on Item { children(first: $n) { nodes { id } } }"""
_DOUBLING = "".join(f"fragment F{n} on Query {{ ...F{n + 1} ...F{n + 1} }}" for n in range(18))
QUERIES = {
    "a variable": (f"query($n: Int) {_LISTS}", {"n": 500}),
    "a default": (f"query($n: Int = 500) {_LISTS}", {}),
    "doubling": (f"{{ ...F0 }} {_DOUBLING} fragment F18 on Query {{ __typename }}", {}),
    "inline fragments": ("{ " + "... { " * 30 + "__typename" + "}" * 31, {}),
    "a nested value": (f"{{ item(id: {'[' * MIB}) {{ id }} }}", {}),
}


@pytest.mark.parametrize("name", YAML)
def test_a_configuration_that_blows_up(owner, refuses, capped, name):
    with refuses("TOO_LARGE"), capped():
        owner.configure(YAML[name])


@pytest.mark.parametrize("name", QUERIES)
def test_a_query_that_hides_its_cost(owner, refuses, capped, name):
    with refuses("TOO_LARGE"), capped():
        owner.execute(*QUERIES[name])


@pytest.mark.parametrize("may_import", [False, True])
def test_a_request_of_a_gibibyte_is_not_kept(wire, capped, graph_state, may_import):
    headers = {"content-type": "application/json"}
    headers |= {"authorization": f"Bearer {wire.token()}"} if may_import else {}
    before = graph_state()

    with capped():
        spaces = (b" " * MIB for _ in range(1024))
        answer = wire.http.post(wire.url, content=spaces, headers=headers)

    assert (outcome(answer), graph_state()) == ((413, "TOO_LARGE"), before)


def test_a_socket_message_of_a_gibibyte_is_not_kept(owner, capped):
    with signed_in(owner) as socket, capped():
        with suppress(ConnectionClosed):
            socket.connection.send(" " * MIB for _ in range(1024))

        assert socket.close_code() in (1009, None)  # None where the reset overtakes the close.


def run_capped(*arguments):
    """A command with 1 GiB of memory and 10 s of CPU, which must fail. Gives what it said."""
    shell = ["sh", "-c", 'ulimit -d 1048576 && ulimit -t 10 && exec "$@"', "sh"]
    done = subprocess.run([*shell, WORKSEAL, *arguments], capture_output=True, text=True)
    assert done.returncode > 0
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it can't cap a command's memory")
class TestAFile:
    @pytest.mark.parametrize(
        ("command", "saying"),
        [
            ("import", "256 MiB"),
            ("plan create", "larger than"),
            ("config", "larger than"),
            ("verify", "line 1"),
        ],
    )
    def test_of_8_gibibytes_is_not_read(self, home, tmp_path, graph_state, command, saying):
        before = graph_state()
        with (tmp_path / "huge").open("wb") as file:
            file.truncate(8 * 2**30)  # Sparse, so it takes no room.

        assert saying in run_capped(*command.split(), file.name)
        assert graph_state() == before

    def test_of_a_plan_that_blows_up_is_refused(self, home, tmp_path, graph_state):
        before = graph_state()
        (tmp_path / "plan.yaml").write_text(YAML["doubling"])

        assert "aliases" in run_capped("plan", "create", tmp_path / "plan.yaml")
        assert graph_state() == before
