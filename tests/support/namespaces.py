"""Runs a program with an empty environment, in namespaces whose only network is loopback."""

import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from support import relay
from support.folders import ROOT

# Programs and libraries, and nothing of the user's. The checkout has Workseal and its .venv.
_READABLE = ("/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/passwd", "/etc/group")


def isolated(command, *, folder, writable, variables, ports, seconds=180, nests=False):
    """Run the command in `folder`. Of this machine it can reach only these ports of loopback.

    One that `nests` puts its programs in sandboxes of its own, which hide the machine's processes.
    They can't be hidden from it too, since Linux then refuses its sandboxes a /proc.
    """
    with ExitStack() as stack:
        # Not under tmp_path, since a socket's path must be short.
        sockets = stack.enter_context(tempfile.TemporaryDirectory())
        for port in ports:
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(f"{sockets}/{port}")
            listener.listen()
            stack.callback(listener.shutdown, socket.SHUT_RDWR)
            relay.relay(listener, partial(socket.create_connection, ("127.0.0.1", port)))

        options = ["--unshare-all", "--proc", "/proc"]
        if nests:
            options = ["--unshare-user-try", "--unshare-net", "--bind", "/proc", "/proc"]
        options += ["--die-with-parent", "--new-session", "--chdir", folder]
        options += ["--dev", "/dev", "--tmpfs", "/tmp"]
        for path in (*_READABLE, sys.base_prefix, sys.prefix, ROOT):
            options += ["--ro-bind-try", path, path]
        for path in (*writable, sockets):
            options += ["--bind", path, path]
        path = f"{Path(sys.executable).parent}:/usr/bin:/bin"
        inside = [sys.executable, "-P", relay.__file__, sockets, *command]
        return subprocess.run(
            [shutil.which("bwrap"), *map(str, (*options, *inside))],
            env={"PATH": path, "LANG": "C.UTF-8", **{k: str(v) for k, v in variables.items()}},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=seconds,
        )
