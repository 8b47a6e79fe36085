"""`orchestrate`, `tested` and `merge`."""

from typing import Any

import click

from workseal.cli.invocation import Invocation, invoked, stacked
from workseal.cli.options import choice
from workseal.client import OrchestratedItem
from workseal.client.enums import MergeStatus
from workseal.client.orchestration import OrchestrationFields
from workseal.render.fleet import orchestrated_lines

_COUNT = click.IntRange(0, 2**31 - 1)

place_options = stacked(
    click.option("--branch"),
    click.option("--worktree", metavar="PATH"),
    click.option("--session", "session_id", metavar="ID", help="The session that works on it."),
)


@click.command()
@click.argument("item_id", metavar="ID")
@place_options
@invoked
def orchestrate(call: Invocation, /, item_id: str, **options: Any) -> None:
    """Set an item's branch, worktree or session."""
    patch: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if not patch:
        raise click.UsageError("Name something to set, such as --branch.")
    report(call, call.writer().update_orchestration(item_id, **patch))


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("result", type=click.Choice(["passed", "failed"], case_sensitive=False))
@click.option("--total", "total_tests", type=_COUNT, metavar="N")
@click.option("--passed", "passed_tests", type=_COUNT, metavar="N")
@click.option("--failed", "failed_tests", type=_COUNT, metavar="N")
@click.option("--skipped", "skipped_tests", type=_COUNT, metavar="N")
@click.option("--duration-ms", type=_COUNT, metavar="N")
@click.option("--error", "error_message", help="What went wrong.")
@invoked
def tested(call: Invocation, /, item_id: str, result: str, **figures: Any) -> None:
    """Record a run of an item's tests."""
    report(call, call.writer().record_test_result(item_id, passed=result == "passed", **figures))


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("status", type=choice(MergeStatus))
@click.option("--if-status", type=choice(MergeStatus), help="Refuse unless it is this now.")
@click.option("--reason", help="Why it failed.")
@invoked
def merge(
    call: Invocation,
    item_id: str,
    status: MergeStatus,
    if_status: MergeStatus | None,
    reason: str | None,
) -> None:
    """Record how an item's merge stands. It runs no git command."""
    patch = OrchestrationFields(merge_status=status)
    if reason is not None:
        patch["merge_failure_reason"] = reason
    report(call, call.writer().update_orchestration(item_id, if_merge_status=if_status, **patch))


def report(call: Invocation, result: OrchestratedItem) -> None:
    call.answer(result, orchestrated_lines(result))
