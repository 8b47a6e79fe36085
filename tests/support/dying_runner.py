"""`dying_runner.py N ARGUMENTS...` runs `workseal`, and kills itself after its Nth step.

A step is a write to the graph, to the person's repository or to a clone, or the end of a program.
They are counted from the first attempt's beginning.
"""

import os
import signal
import sys
import threading

from workseal.cli.main import main
from workseal.client import Client
from workseal.repository.repository import Repository
from workseal.runner import launching, recovery
from workseal.runner.branches import Branches
from workseal.runner.clones import Clone

STEPS = {
    Client: """begin_attempt delegate update_actor submit end_attempt record_checks begin_landing
        finish_landing""",
    Clone: "_load resume save mark_saved show_for_review",
    launching.Launcher: "run",
    Branches: "keep remove",
    Repository: "keep move_target",
    recovery: "remove_folder",
}
steps, lock = [], threading.Lock()


def counted(owner, name):
    real = getattr(owner, name)

    def step(*arguments, **options):
        result = real(*arguments, **options)
        with lock:
            if steps or name == "begin_attempt":
                steps.append(name)
            if len(steps) == last:
                print("Killed after", *steps, flush=True)
                os.kill(os.getpid(), signal.SIGKILL)
        return result

    setattr(owner, name, step)


if __name__ == "__main__":
    last = int(sys.argv.pop(1))
    for owner, names in STEPS.items():
        for name in names.split():
            counted(owner, name)
    main()
