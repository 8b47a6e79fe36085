"""Refuses a command line if part of it would be silently ignored.

Click keeps only the last value of a repeated option, and standard input can be read only once.
"""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy

import click

from workseal.cli.texts import STANDARD_INPUT


def refuse_ambiguities(root: click.Context, arguments: list[str]) -> None:
    """Check the whole line, since the common options may come both before and after a command."""
    given: dict[str | None, list[object]] = defaultdict(list)
    dashes = 0
    for ctx, parameter, values in _parameters(root, arguments):
        dashes += _count_dashes(values)
        if dashes > 1:
            message = "Standard input can be read only once, so give `-` for one value alone."
            raise click.UsageError(message, ctx)
        if isinstance(parameter, click.Option) and not parameter.multiple:
            given[parameter.name] += values
            if len(set(given[parameter.name])) > 1:
                name = "/".join([max(parameter.opts, key=len), *parameter.secondary_opts])
                raise click.UsageError(f"{name} takes one value, and was given several.", ctx)


def _parameters(
    ctx: click.Context, arguments: list[str]
) -> Iterator[tuple[click.Context, click.Parameter, list[object]]]:
    """Yield each given parameter with all its values, for this command and then its subcommand."""
    command = ctx.command
    lenient = click.Command(command.name, params=[*map(_repeatable, command.params)])
    try:
        values, rest, _ = lenient.make_parser(ctx).parse_args(list(arguments))
    except click.UsageError:
        return  # The real parse reports it.
    for parameter in command.params:
        if parameter.name in values:
            value = values[parameter.name]
            yield ctx, parameter, value if isinstance(value, list) else [value]
    if isinstance(command, click.Group) and rest and (below := command.get_command(ctx, rest[0])):
        yield from _parameters(click.Context(below, ctx, rest[0]), rest[1:])


def _repeatable(parameter: click.Parameter) -> click.Parameter:
    twin = copy(parameter)
    twin.multiple = isinstance(parameter, click.Option)
    return twin


def _count_dashes(value: object) -> int:
    if isinstance(value, list | tuple):
        return sum(map(_count_dashes, value))
    return int(value == STANDARD_INPUT)
