"""`dep`."""

from typing import get_args

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import choice
from workseal.client.enums import DependencyKind, Role
from workseal.render.words import enum_word
from workseal.render.work import dependency_line

_KINDS: dict[str, DependencyKind] = {enum_word(kind): kind for kind in get_args(DependencyKind)}


@click.command()
@click.argument("words", metavar="FROM [KIND] TO", nargs=-1)
@click.option("--unblock-at", type=choice(Role), help="The role that FROM must reach.")
@click.option("--remove", is_flag=True, help="Remove it instead.")
@with_invocation
def dep(call: Invocation, words: tuple[str, ...], unblock_at: Role | None, remove: bool) -> None:
    """Add or remove a dependency, as in `dep w-1 blocks w-2`.

    KIND is blocks (the default), relates-to, discovered-from, duplicates or supersedes.
    """
    from_id, kind, to_id = _sentence(words)
    if remove:
        event = call.named_client().remove_dependency(from_id, to_id, kind)
        call.answer(event, [f"Removed: {from_id} {enum_word(kind)} {to_id}"])
    else:
        added = call.author_client().add_dependency(from_id, to_id, kind, unblock_at=unblock_at)
        call.answer(added, [dependency_line(added)])


def _sentence(words: tuple[str, ...]) -> tuple[str, DependencyKind, str]:
    match words:
        case (from_id, to_id):
            return from_id, "BLOCKS", to_id
        case (from_id, kind, to_id) if enum_word(kind) in _KINDS:
            return from_id, _KINDS[enum_word(kind)], to_id
    raise click.UsageError(f"Give FROM KIND TO, where KIND is one of {', '.join(_KINDS)}.")
