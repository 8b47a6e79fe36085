"""`dep`."""

from typing import get_args

import click

from workseal.cli.beads.dependencies import dependency_of, tree_lines
from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import choice
from workseal.client.enums import DependencyKind, Role
from workseal.render.words import enum_word
from workseal.render.work import dependency_line

_VERBS = {"add": "A B", "remove": "A B", "rm": "A B", "tree": "A"}
_KINDS: dict[str, DependencyKind] = {enum_word(kind): kind for kind in get_args(DependencyKind)}


@click.command()
@click.argument("words", metavar="FROM [KIND] TO", nargs=-1)
@click.option("--unblock-at", type=choice(Role), help="The role that FROM must reach.")
@click.option("--remove", is_flag=True, help="Remove it instead.")
@click.option("-t", "--type", "kind", help="With `add` or `remove`: such as discovered-from.")
@click.option("--reverse", is_flag=True, help="With `tree`: what waits for it.")
@with_invocation
def dep(
    call: Invocation,
    words: tuple[str, ...],
    unblock_at: Role | None,
    remove: bool,
    kind: str | None,
    reverse: bool,
) -> None:
    """Add or remove a dependency, as in `dep w-1 blocks w-2`.

    KIND is blocks (the default), relates-to, discovered-from, duplicates or supersedes.

    \b
    As in Beads, unless an item has such an id:
      dep add A B       A waits for B
      dep remove A B    no longer
      dep tree A        all that A waits for
    """
    verb = words[0] if words and words[0] in _VERBS else None
    if verb and call.client().item(verb, trust="ANY"):
        verb = None
    if verb and len(words) != len(_VERBS[verb].split()) + 1:
        raise click.UsageError(f"Give `dep {verb} {_VERBS[verb]}`.")
    if (kind and verb in (None, "tree")) or (reverse and verb != "tree"):
        raise click.UsageError("--type goes with `dep add`, and --reverse with `dep tree`.")
    if verb == "tree":
        graph = call.client().subgraph([words[1]], ["DEPENDENTS" if reverse else "BLOCKERS"])
        call.answer(graph, tree_lines(graph, words[1], to_blockers=not reverse))
    elif verb and enum_word(kind or "") == "parent-child":
        if remove or verb != "add":
            raise click.UsageError(f"To remove a parent, use `edit {words[1]} --clear parent`.")
        item = call.named_client().update_item(words[1], parent_id=words[2])
        call.answer(item, [f"{item.id} is part of {item.parent_id}"])
    elif verb:
        link = dependency_of(words[1], words[2], kind or "blocks")
        _change(call, link.from_id, link.kind, link.to_id, unblock_at, remove or verb != "add")
    else:
        _change(call, *_sentence(words), unblock_at, remove)


def _change(
    call: Invocation,
    from_id: str,
    kind: DependencyKind,
    to_id: str,
    unblock_at: Role | None,
    remove: bool,
) -> None:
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
