"""`doctor`."""

import json
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from pathlib import Path

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import data_option
from workseal.cli.setup.workflows import differences, read_workflow
from workseal.client import WorksealError
from workseal.client.addresses import Address
from workseal.client.projects import Project
from workseal.client.transport import NoAnswer, Transport
from workseal.render.errors import Failure, explanation

_MAX_SKEW_SECONDS = 30  # Half of what a proof allows.


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    ok: bool
    detail: str


@click.command()
@data_option
@with_invocation
def doctor(call: Invocation, data: Path | None) -> None:
    """Check the set-up, the server and your key, and say what to fix."""
    from workseal.server import checkup  # Imported here, to keep --help quick.

    def run(name: str, check: Callable[[], str]) -> Finding:
        try:
            return Finding(name, True, check())
        except WorksealError as error:
            words = " ".join(line.strip() for line in explanation(error))
            return Finding(name, False, words.removeprefix("Error: "))
        except (*checkup.FAULTS, OSError) as error:
            return Finding(name, False, str(error))

    findings = [run(*named) for named in checkup.checks(call.data_folder(data))]
    findings += [run("keys", lambda: _keys(call)), run("server", lambda: _server(call))]
    if findings[-1].ok:
        findings.append(run("actor", lambda: _actor(call)))
        if findings[-1].ok and (project := call.project):
            findings.append(run("workflow", lambda: _workflow(call, project)))
    lines = (f"{'ok' if f.ok else 'FAIL':<5} {f.check:<9} {f.detail}" for f in findings)
    call.answer(findings, lines)
    if not all(finding.ok for finding in findings):
        raise SystemExit(1)


def _keys(call: Invocation) -> str:
    folder = call.home.path / "keys"
    for path in sorted(folder.glob("*.jwk")):
        call.home.key(path.stem)
        if os.name == "posix" and path.stat().st_mode & 0o077:
            raise Failure(f"Other users may read {path}.", "Run `chmod 600` on it.")
    return f"Any in {folder} are whole and private."


def _server(call: Invocation) -> str:
    call.start_server_if_down()
    url = Address.parse(call.url()).server
    try:
        headers, body = Transport(url).get("/healthz", timeout=10)
        health = json.loads(body)
        status, date = health["status"], parsedate_to_datetime(headers["date"])
    except NoAnswer as error:
        remedy = "Start one with `workseal serve`, or name one in WORKSEAL_URL."
        raise Failure(f"No answer from {url}: {error}.", remedy) from None
    except (ValueError, KeyError, TypeError):
        raise Failure(f"What answers at {url} is not Workseal.", "Check WORKSEAL_URL.") from None
    if status != "ok":
        raise Failure(f"{url} is {status}.", str(health.get("reason", "Wait for it.")))
    if (skew := abs(date.timestamp() - time.time())) > _MAX_SKEW_SECONDS:
        raise Failure(f"The clock of {url} is {skew:.0f} s from this one.", "Set both by NTP.")
    lacking = " It has not loaded its embedding model: its log says why."
    return f"{url} is healthy, and its clock agrees.{'' if health.get('model', True) else lacking}"


def _actor(call: Invocation) -> str:
    client = call.client()
    actor = client.viewer()
    who = f"{actor.name}, with {actor.access} access" if actor else "anonymous"
    return f"In {client.address.workspace} you are {who}."


def _workflow(call: Invocation, project: Project) -> str:
    path, applied = project.workflow, call.client().workspace().config
    if not path.is_file():
        raise Failure(f"{path} is missing.", "Restore it from git.")
    if not differences(applied, read_workflow(path)):
        return f"{path.name} is the one in force."
    raise Failure(
        f"{path} differs from the workflow in force, which `workseal config` prints.",
        "An edit changes nothing until a person who owns the workspace applies it.",
        "For that person, `workseal init` shows what differs, and offers to.",
    )
