"""`ready`, `list`, `count`, `blocked` and `stalled`."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from workseal.cli.filters import filter_options, item_filter, speaks_of_finishing
from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import choice, choices_option, paging, paging_options, trust_option
from workseal.cli.output import footer_lines
from workseal.cli.reasons import reasons_of, say_why_none_is_ready
from workseal.client import Item, ItemCount, ItemFilter, Page
from workseal.client.enums import UNFINISHED, Grouping, ItemOrder, Trust
from workseal.render.words import enum_word
from workseal.render.work import item_lines
from workseal.text.quoting import QUOTE


@click.command()
@click.option("--if-done", metavar="ID", help="Instead, what finishing this item would make ready.")
@filter_options
@paging_options
@with_invocation
def ready(call: Invocation, /, if_done: str | None, **options: Any) -> None:
    """List what can be claimed now, most urgent first."""
    chosen = item_filter(options)
    if if_done is None:
        client = call.client()
        page = client.ready(chosen, **paging(options))
        _answer(call, page, if_empty="Nothing is ready.")
        if not page.nodes:
            say_why_none_is_ready(call, client, chosen)
    elif chosen is None:
        page = call.client().would_free(if_done, **paging(options))
        _answer(call, page, if_empty=f"Finishing {if_done} would make nothing ready.")
    else:
        raise click.UsageError("Give --if-done or filters, not both.")


@click.command("list")
@click.option("--order", type=choice(ItemOrder), default="OLDEST", show_default=True)
@click.option("--all", "everything", is_flag=True, help="In a project: finished items too.")
@filter_options
@paging_options
@with_invocation
def list_items(call: Invocation, /, order: ItemOrder, everything: bool, **options: Any) -> None:
    """List items, ready or not. In a project, only the unfinished, unless you ask for others."""
    chosen, if_empty = item_filter(options), "No items."
    if call.project and not (everything or speaks_of_finishing(options)):
        chosen = (chosen or {}) | ItemFilter(roles=UNFINISHED)
        if_empty = "No unfinished items. --all lists the finished too."
    page = call.client().items(chosen, order=order, **paging(options))
    _answer(call, page, if_empty=if_empty)


@click.command()
@filter_options
@paging_options
@with_invocation
def blocked(call: Invocation, /, **options: Any) -> None:
    """List what is paused or held back, and why."""
    client = call.client()
    page = client.blocked(item_filter(options), **paging(options))
    reasons = reasons_of(client, [item.id for item in page.nodes], options["trust"])
    lines = []
    for item, line in zip(page.nodes, item_lines(page.nodes), strict=True):
        lines += [line, *(f"  {reason}" for reason in reasons.get(item.id, ()))]
    call.answer(page, [*lines, *footer_lines(page, "item", if_empty="Nothing is blocked.")])


@click.command()
@filter_options
@paging_options
@with_invocation
def stalled(call: Invocation, /, **options: Any) -> None:
    """List started work that lacks a note, or has been abandoned."""
    page = call.client().stalled(item_filter(options), **paging(options))
    _answer(call, page, if_empty="Nothing is stalled.")


def _answer(call: Invocation, page: Page[Item], *, if_empty: str) -> None:
    footer = footer_lines(page, "item", if_empty=if_empty)
    call.answer(page, [*item_lines(page.nodes), *footer])


@click.command()
@choices_option("--by", enum=Grouping, help="Group by these, such as type,role.  [default: role]")
@filter_options
@trust_option
@with_invocation
def count(
    call: Invocation, /, by: tuple[Grouping, ...], trust: Trust | None, **options: Any
) -> None:
    """Count items in groups, largest first."""
    client, by = call.client(), by or ("ROLE",)
    groups = client.item_counts(by, item_filter(options), trust=trust)
    has_actors = not {"CREATED_BY", "CLAIMED_BY"}.isdisjoint(by)
    actors = client.actors(include_expired=True, first=500) if has_actors else ()
    names = {actor.id: actor.name for actor in actors}
    call.answer(groups, _count_lines(groups, by, names) if groups else ["No items."])


def _count_lines(
    groups: Sequence[ItemCount], by: Sequence[Grouping], names: dict[str, str]
) -> Iterator[str]:
    def cell(grouping: Grouping, key: str | None) -> str:
        if key is None:
            return "-"
        match grouping:
            case "TYPE" | "TAG":
                return QUOTE + key
            case "PRIORITY":
                return f"P{key}"
            case "CREATED_BY" | "CLAIMED_BY":
                return names.get(key, key)
            case "PARENT":
                return key
            case _:
                return enum_word(key)

    # Types and tags come last, since everything after a quote mark is read as a user's text.
    order = sorted(range(len(by)), key=lambda n: by[n] in ("TYPE", "TAG"))
    rows = [[cell(by[n], group.keys[n]) for n in order] for group in groups]
    widths = [min(max(map(len, column)), 32) for column in zip(*rows, strict=True)]
    digits = len(f"{groups[0].count:,}")
    for group, row in zip(groups, rows, strict=True):
        cells = "  ".join(text.ljust(width) for text, width in zip(row, widths, strict=True))
        yield f"{group.count:{digits},}  {cells}".rstrip()
