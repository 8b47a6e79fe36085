"""The public surface besides the schema, as one line for each thing that a user may rely on."""

import asyncio
import dataclasses
import inspect
from enum import Enum

import click

from workseal import client
from workseal.cli.main import workseal as command_line
from workseal.mcp_server.server import build
from workseal.refusals import Code
from workseal.server.settings import Settings

REQUIRES = " requires "


def surface():
    settings = (f"setting WORKSEAL_{name.upper()}" for name in Settings.model_fields)
    codes = (f"code {code}" for code in Code)
    return {*_command("workseal", command_line), *_client(), *_tools(), *settings, *codes}


def broken(old, new):
    """What is gone, and what is newly required of a caller of something old."""
    gone = {line for line in old - new if REQUIRES not in line}
    demands = {line for line in new - old if line.partition(REQUIRES)[0] in old}
    return sorted(gone | demands)


def _taking(thing, parameter, is_required):
    yield f"{thing} takes {parameter}"
    if is_required:
        yield f"{thing}{REQUIRES}{parameter}"


def _command(path, command):
    yield (thing := f"command {path}")
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    for parameter in command.params:
        is_argument = parameter in arguments
        flags = [*parameter.opts, *parameter.secondary_opts]
        for name in [f"argument {arguments.index(parameter) + 1}"] if is_argument else flags:
            yield from _taking(thing, name, parameter.required)
            for choice in getattr(parameter.type, "choices", ()):
                yield f"{thing} takes {name} = {getattr(choice, 'name', choice)}"
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from _command(f"{path} {name}", command.get_command(None, name))


def _client():
    for name in client.__all__:
        yield (thing := f"client {name}")
        value = getattr(client, name)
        if not inspect.isclass(value):
            yield from _signature(thing, value)
        elif issubclass(value, Enum):
            yield from (f"{thing}.{member}" for member in value.__members__)
        else:
            yield from _class(thing, value)


def _class(thing, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("workseal")]
    members = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    for name in members:
        if not name.startswith("_") and name != "parse":
            yield f"{thing}.{name}"
            yield from _signature(f"{thing}.{name}", getattr(kind, name, None))
    if not dataclasses.is_dataclass(kind):  # Only the client builds those, so they may grow.
        yield from _signature(thing, kind.__init__)


def _signature(thing, function):
    if inspect.isfunction(function) or inspect.ismethod(function):
        for name, given in inspect.signature(function).parameters.items():
            if name != "self" and given.kind not in (given.VAR_KEYWORD, given.VAR_POSITIONAL):
                yield from _taking(thing, name, given.default is given.empty)


def _tools():
    for tool in asyncio.run(build(None).list_tools()):
        yield (thing := f"tool {tool.name}")
        for name in tool.input_schema["properties"]:
            yield from _taking(thing, name, name in tool.input_schema.get("required", ()))
