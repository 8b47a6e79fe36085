"""A real `workseal run` that is fed items for as long as faults go on."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from support.balancing import Balanced
from support.nights import Night, eventually
from support.repositories import FILES, QUICK, Folder
from support.servers import WORKSEAL, environment
from workseal.client import Home

WORK = 'work; workseal remember "Lesson $WORKSEAL_ATTEMPT of $WORKSEAL_ITEM"'
_PAUSE_SECONDS = 5


@contextmanager
def running_steadily(urls, home, folder):
    """It uses the second server. Gives the items, and at the end checks that each landed once."""
    main, variables = Folder.made(folder, FILES), environment(home=home, url=urls[1])

    def workseal(*arguments):
        subprocess.run([WORKSEAL, *map(str, arguments)], cwd=main.path, env=variables, check=True)

    workseal("init", "--yes", "--test", QUICK)
    main.commit({})
    added, leaving = [], threading.Event()
    with Balanced(urls, key=Home(home).key("operator"), workspace=folder.name) as owner:
        night = Night(main, owner, Home(home), workseal, folder.with_name("scripts"))
        night.configure(reviews=1)
        night.set(attempts=20)
        night.script(None, WORK)

        def feed():
            while not leaving.is_set():
                if not added or night.state(added[-1]) == "DONE":
                    night.add(name := f"item{len(added)}")
                    added.append(name)
                leaving.wait(_PAUSE_SECONDS)

        with night.running(env=variables) as runner, ThreadPoolExecutor(1) as pool:
            feeding = pool.submit(feed)
            try:
                yield added
            finally:
                leaving.set()
            feeding.result()
            eventually(lambda: runner.poll() is not None or night.state(added[-1]) == "DONE", 300)

        assert main.landed() == added
        for item_id in added:
            assert night.outcomes(item_id).count("SUBMITTED") == 1
        lessons = [memory.body for memory in owner.memories(first=500).nodes]
        assert len(set(lessons)) == len(lessons) >= min(500, len(added))
        night.verify()
