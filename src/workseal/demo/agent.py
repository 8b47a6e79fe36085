"""The demo's scripted agent. The runner starts it as it would any other command."""

import os
import subprocess
import sys
from pathlib import Path

from workseal.demo.script import backlog, write_files

# With no sandbox it would find the user's settings, which may sign commits or run hooks.
_NO_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def work(item_id: str) -> None:
    """Take the first step whose commit is not yet on the item's branch."""
    taken = _run("git", "log", "--format=%s").splitlines()
    steps = backlog().get(item_id, {}).get("steps", ())
    step = next((each for each in steps if each["message"] not in taken), None)
    if step is None:
        sys.exit(f"The demo's agent is scripted, and its script has no more for {item_id}.")
    write_files(Path(), step["files"])
    _run("git", "add", "--all")
    _run("git", "commit", "--message", step["message"])
    if "note" in step:
        _run("workseal", "note", item_id, step["note"])
    if "asks" in step:
        _run("workseal", "ask", item_id, step["asks"])
    else:
        _run("workseal", "submit", item_id, "-m", step["says"])


def review(item_id: str) -> None:
    """Approve anything, so that whatever is stopped is stopped by Workseal alone."""
    commit = os.environ["WORKSEAL_COMMIT"]
    _run("workseal", "review", item_id, "--approve", "--commit", commit, "-m", "Looks good to me.")


def _run(*command: str) -> str:
    done = subprocess.run(command, env=os.environ | _NO_SETTINGS, stdout=subprocess.PIPE, text=True)
    print(done.stdout, end="", flush=True)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


if __name__ == "__main__":
    act = review if os.environ["WORKSEAL_ROLE"] == "reviewer" else work
    act(os.environ["WORKSEAL_ITEM"])
