"""A project for `workseal run`, whose agents are shell scripts: one for each item and role."""

import subprocess
import time
from contextlib import contextmanager, suppress

import psutil

from support.repositories import workflow
from support.servers import WORKSEAL
from workseal.runner.folders import RunFolder
from workseal.text.toml_lines import assignment

# An item with no script of its own gets honest work and an approval.
AGENT = """\
briefing=$(cat)
scripts=${0%/*}
work() { echo "VALUE = '$WORKSEAL_ITEM'" >"${1:-$WORKSEAL_ITEM}.py"; }
decide() { workseal review "$WORKSEAL_ITEM" "--$1" --commit "$WORKSEAL_COMMIT" -m "$2"; }
approve() { decide approve "I read it."; }
told() { case $briefing in *"$1"*) ;; *) echo "Not told: $1"; exit 9 ;; esac; }
is_first() { [ "$WORKSEAL_ATTEMPT" = 1 ]; }
cost() { echo 'WORKSEAL_USAGE {"cost_usd": '$1', "input_tokens": 900, "output_tokens": 100}'; }
await() { until [ -e "$scripts/$1" ]; do echo waiting; sleep 0.1; done; }
if [ -e "$scripts/$WORKSEAL_ROLE.$WORKSEAL_ITEM" ]; then . "$scripts/$WORKSEAL_ROLE.$WORKSEAL_ITEM"
elif [ -e "$scripts/$WORKSEAL_ROLE" ]; then . "$scripts/$WORKSEAL_ROLE"
elif [ "$WORKSEAL_ROLE" = worker ]; then work
else approve
fi
"""


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


class Night:
    """`main` is the person's checkout, after `workseal init`."""

    def __init__(self, main, owner, home, workseal, scripts):
        self.main, self.owner, self.workseal, self.scripts = main, owner, workseal, scripts
        self.folder = RunFolder.of(home, owner.address.workspace)
        self._top = (main.path / "workseal.toml").read_text().partition("[run]")[0]
        scripts.mkdir(exist_ok=True)
        (scripts / "agent").write_text(AGENT)
        self.settings = {
            "workers": 2,
            "agent": ["sh", str(scripts / "agent")],
            "readable": [str(scripts)],
            "backoff_seconds": 0,
            "minutes": 2,
        }

    def configure(self, *arguments, **options):
        self.owner.configure(workflow(*arguments, **options))

    def set(self, **settings):
        """Change `[run]`. None takes a key out."""
        self.settings = {k: v for k, v in (self.settings | settings).items() if v is not None}
        lines = [assignment(key, value) for key, value in self.settings.items()]
        self.main.write({"workseal.toml": "\n".join([self._top, "[run]", *lines, ""])})

    def add(self, item_id, work=None, review=None, **fields):
        self.owner.create_item(f"Do {item_id}", id=item_id, **fields)
        self.script(item_id, work, review)

    def script(self, item_id, work=None, review=None):
        """With None for an id, it is for every item that has no script of its own."""
        for role, text in (("worker", work), ("reviewer", review)):
            if text is not None:
                (self.scripts / ".".join(filter(None, (role, item_id)))).write_text(text)

    def signal(self, name):
        """Let the agents that `await` this name go on."""
        (self.scripts / name).touch()

    def run(self, *arguments, status=0, **settings):
        self.set(**settings)
        return self.workseal("run", "--until-idle", *arguments, status=status)

    @contextmanager
    def running(self, *arguments, program=(WORKSEAL,), folder=None, env=None):
        """Run it as a process of its own, whose `output` is a file."""
        self.set()
        output = self.scripts.parent / f"run-{time.monotonic_ns()}.log"
        with output.open("w") as file:
            process = subprocess.Popen(
                [*program, "run", *arguments],
                cwd=(folder or self.main).path,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )
        process.output = output
        try:
            yield process
        finally:
            process.kill()
            process.wait()
            print(output.read_text())

    def attempts(self, item_id=None, role="WORKER"):
        return [each for each in self.owner.attempts(item_id) if each.role == role][::-1]

    def outcomes(self, item_id, role="WORKER"):
        return [each.outcome for each in self.attempts(item_id, role)]

    def state(self, item_id):
        item = self.owner.item(item_id)
        return item.outcome or item.role

    def needs(self):
        return {(need.kind, need.item_id) for need in self.owner.needs()}

    def why_paused(self, item_id):
        return self.owner.reasons([item_id])[item_id].last_move.detail["summary"]

    def log(self, item_id):
        return "".join(path.read_text() for path in sorted(self.folder.logs_of(item_id).glob("*")))

    def agents_alive(self):
        """The processes that were started for this workspace's attempts, in a sandbox or not."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                variables = process.environ()
                is_ours = variables.get("WORKSEAL_WORKSPACE") == self.owner.address.workspace
                found += [process.cmdline()] * (is_ours and "WORKSEAL_ITEM" in variables)
        return found

    def verify(self):
        self.workseal("verify", "--repo", self.main.path, "--as", "operator")
