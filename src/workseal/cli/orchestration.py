"""`assign`, `dispatch`, `handoff`, `orchestrate`, `tested` and `merge`."""

from typing import Any

import click

from workseal.cli.filters import filter_options, item_filter
from workseal.cli.invocation import Invocation, stacked, with_invocation
from workseal.cli.options import choice
from workseal.cli.texts import LONG_TEXT
from workseal.client import OrchestratedItem
from workseal.client.enums import MergeStatus
from workseal.client.orchestration import OrchestrationFields
from workseal.render.fleet import orchestrated_lines
from workseal.render.work import claim_phrase

_COUNT = click.IntRange(0, 2**31 - 1)

_checkout_options = stacked(
    click.option("--branch"),
    click.option("--worktree", metavar="PATH"),
    click.option("--session", "session_id", metavar="ID", help="The session that works on it."),
)


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("agent")
@click.option("--start", is_flag=True, help="Also move it from queue to work.")
@_checkout_options
@with_invocation
def assign(call: Invocation, /, item_id: str, agent: str, **options: Any) -> None:
    """Claim an item for an agent, and name its branch."""
    _report(call, call.named_client().assign_item(item_id, agent, **options))


@click.command()
@click.option("-n", "--limit", type=click.IntRange(1), default=20, show_default=True)
@filter_options
@with_invocation
def dispatch(call: Invocation, /, limit: int, **options: Any) -> None:
    """Assign ready items to available workers."""
    claims = call.named_client().dispatch(item_filter(options), limit=limit)
    lines = [f"{claim.item_id} is {claim_phrase(claim)}." for claim in claims]
    call.answer(claims, lines or ["Nothing is ready, or no worker is available."])


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("message", type=LONG_TEXT)
@with_invocation
def handoff(call: Invocation, item_id: str, message: str) -> None:
    """Give up an item, and tell your successor where it stands."""
    _report(call, call.named_client().hand_off(item_id, message))


@click.command()
@click.argument("item_id", metavar="ID")
@_checkout_options
@with_invocation
def orchestrate(call: Invocation, /, item_id: str, **options: Any) -> None:
    """Set an item's branch, worktree or session."""
    patch: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if not patch:
        raise click.UsageError("Name something to set, such as --branch.")
    _report(call, call.named_client().update_orchestration(item_id, **patch))


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("result", type=click.Choice(["passed", "failed"], case_sensitive=False))
@click.option("--total", "total_tests", type=_COUNT, metavar="N")
@click.option("--passed", "passed_tests", type=_COUNT, metavar="N")
@click.option("--failed", "failed_tests", type=_COUNT, metavar="N")
@click.option("--skipped", "skipped_tests", type=_COUNT, metavar="N")
@click.option("--duration-ms", type=_COUNT, metavar="N")
@click.option("--error", "error_message", help="What went wrong.")
@with_invocation
def tested(call: Invocation, /, item_id: str, result: str, **figures: Any) -> None:
    """Record a run of an item's tests."""
    _report(
        call, call.named_client().record_test_result(item_id, passed=result == "passed", **figures)
    )


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("status", type=choice(MergeStatus))
@click.option("--if-status", type=choice(MergeStatus), help="Refuse unless it is this now.")
@click.option("--reason", help="Why it failed.")
@with_invocation
def merge(
    call: Invocation,
    item_id: str,
    status: MergeStatus,
    if_status: MergeStatus | None,
    reason: str | None,
) -> None:
    """Record an item's merge status. It runs no git command."""
    patch = OrchestrationFields(merge_status=status)
    if reason is not None:
        patch["merge_failure_reason"] = reason
    _report(
        call, call.named_client().update_orchestration(item_id, if_merge_status=if_status, **patch)
    )


def _report(call: Invocation, result: OrchestratedItem) -> None:
    call.answer(result, orchestrated_lines(result))
