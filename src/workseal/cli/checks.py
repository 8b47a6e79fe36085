"""`check`, `land` and `report`: the commands of a HOST."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from workseal.cli.invocation import Invocation, stacked, with_invocation
from workseal.cli.output import print_lines
from workseal.cli.texts import LONG_TEXT, TEXT_FILE
from workseal.render.code import submission_lines
from workseal.render.errors import Failure, obstacle_lines
from workseal.render.words import enum_word
from workseal.repository.submitting import commit_named
from workseal.text.quoting import QUOTE

# The checker is imported where it is used, so that `workseal --help` doesn't load it.
if TYPE_CHECKING:
    from workseal.evidence.junit import Report
    from workseal.repository.bench import Bench, Outcome

_queue_options = stacked(
    click.argument("item_ids", metavar="[ID]...", nargs=-1),
    click.option(
        "--no-sandbox", is_flag=True, help="Run the code with your own rights. The report says so."
    ),
    with_invocation,
)


@click.command()
@_queue_options
def check(call: Invocation, item_ids: tuple[str, ...], no_sandbox: bool) -> None:
    """Run the checks on submitted commits, as a HOST.

    With no ID, it takes each submission that is still unchecked. A failure returns the item to its
    author. Exits 1 if any failed, or couldn't be checked.
    """
    from workseal.repository import checker

    _work(call, lambda bench: checker.check(bench, item_ids), no_sandbox, "Nothing to check.")


@click.command()
@_queue_options
def land(call: Invocation, item_ids: tuple[str, ...], no_sandbox: bool) -> None:
    """Merge what is checked and approved into the target, as a HOST.

    The target moves only to a tip that passes. Exits 1 if it returned or held any item, or if the
    target itself fails.
    """
    from workseal.repository.lander import Lander

    _work(call, lambda bench: Lander(bench, item_ids).land(), no_sandbox, "Nothing to land.")


def _work(
    call: Invocation, job: Callable[["Bench"], Iterator["Outcome"]], no_sandbox: bool, if_idle: str
) -> None:
    """Print each outcome as it comes, so that a later error hides none."""
    from workseal.repository.bench import open_bench

    client, outcomes = call.host_client(sandboxed=not no_sandbox), []
    with open_bench(
        client, Path(), secrets=call.secrets(), sandboxed=not no_sandbox, say=call.progress
    ) as bench:
        for outcome in job(bench):
            outcomes.append(outcome)
            print_lines(_outcome_lines(outcome), err=call.as_json)
    call.answer(outcomes, [] if outcomes else [if_idle])
    if any(outcome.status in ("RETURNED", "HELD", "TARGET_RED") for outcome in outcomes):
        sys.exit(1)


def _outcome_lines(outcome: "Outcome") -> Iterator[str]:
    subject = f"{outcome.item_id}  " if outcome.item_id else ""
    yield f"{subject}{outcome.commit[:12]}  {enum_word(outcome.status)}: {outcome.message}"
    yield from (f"  {QUOTE}{detail}" for detail in outcome.details)
    yield from obstacle_lines(outcome.obstacles, indent="  ")


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("result", type=click.Choice(("passed", "failed"), case_sensitive=False))
@click.option("--commit", "revision", metavar="REV", required=True, help="What was tested.")
@click.option(
    "--check", "name", metavar="NAME", required=True, help="One of the workflow's checks."
)
@click.option("--junit", type=TEXT_FILE, metavar="FILE", help="Its JUnit report.")
@click.option("--output", type=LONG_TEXT, help="What it printed. The end is kept.")
@click.option("--token", help="An issuer's token, in place of a key. Give `-` to pipe it in.")
@with_invocation
def report(
    call: Invocation,
    item_id: str,
    result: str,
    revision: str,
    name: str,
    junit: str | None,
    output: str | None,
    token: str | None,
) -> None:
    """Report a check that outside CI ran, as a HOST.

    Exits 1 if you say that it passed and its report shows otherwise.
    """
    from workseal.evidence.statements import CheckResult, judged
    from workseal.identity.envelopes import signed_envelope

    client = call.named_client() if token is None else call.token_client(token)
    code = client.code_settings()
    definitions = {check.name: check for check in code.checks} if code else {}
    if name not in definitions:
        raise Failure(
            f"The workflow has no check named {name}.",
            f"It has: {', '.join(definitions) or 'none'}.",
        )
    needs_report, passed = bool(definitions[name].report), result == "passed"
    if needs_report and passed and junit is None:
        raise click.UsageError(f"{name} passes only with its JUnit report, so add --junit FILE.")
    commit = commit_named(client, item_id, Path(), revision)
    claimed = CheckResult(
        name=name,
        definition=definitions[name].digest,
        commit=commit,
        passed=passed,
        output=output or "",
    )
    found = judged(claimed, None if junit is None else _read(junit), needs_report=needs_report)
    submission = client.record_checks(item_id, commit, [signed_envelope(found, client.key)])
    call.answer(submission, submission_lines(submission))
    if passed and not found.passed:
        sys.exit(1)


def _read(file: str) -> "Report":
    from workseal.evidence.errors import EvidenceError
    from workseal.evidence.junit import MAX_REPORT_BYTES, read_junit

    try:
        with click.open_file(file, "rb") as opened:
            return read_junit(opened.read(MAX_REPORT_BYTES + 1))
    except OSError as error:
        raise Failure(f"{file} can't be read: {error.strerror}.") from None
    except EvidenceError as error:
        raise Failure(f"{file}: {error}", "Nothing was reported.") from None
