"""`plan create`, `plan stash` and `plan show`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import click

from workseal.cli.invocation import Invocation, common_options, with_invocation
from workseal.cli.options import trust_option
from workseal.cli.texts import TEXT_FILE, read_text
from workseal.cli.trees import outline, outline_lines
from workseal.client import NewDependency, NewItem, Obstacle, Refused, Unavailable, Unverified
from workseal.client.enums import DependencyKind, Role, Trust
from workseal.client.errors import no_such
from workseal.importers.plan_files import PlanFile, read_plan
from workseal.importers.plan_variables import VARIABLE
from workseal.refusals import Refusal
from workseal.render.trust import author
from workseal.render.words import counted
from workseal.rules.work.dependencies import Link
from workseal.text.quoting import quoted


@click.group()
@common_options
def plan() -> None:
    """Create a whole plan from a file, or stash one in Markdown."""


@plan.command()
@click.argument("file", type=TEXT_FILE)
@click.option("--under", metavar="ID", help="The parent of the file's top-level items.")
@click.option(
    "--var", "pairs", metavar="NAME=VALUE", multiple=True, help="The value of {{NAME}} in the file."
)
@with_invocation
def create(call: Invocation, file: str, under: str | None, pairs: tuple[str, ...]) -> None:
    """Create the items of a YAML or JSON file, all or nothing.

    \b
    items:
      - title: Gift cards
        children:
          - {ref: sell, title: Sell one, priority: 1}
          - {title: Pay with one, blockedBy: [sell]}
    """
    client, name = call.author_client(), "Standard input" if file == "-" else file
    text, variables = read_text(file, may_be_empty=True), _variables(pairs)
    written = _read(text, name, variables)
    if not variables and (unfilled := VARIABLE.search(text)):
        call.progress(f"Warning: {unfilled[0]} is kept as it is. --var gives it a value.")
    items = [cast(NewItem, {"parent_id": under} | item) for item in written.items]
    try:
        created = client.create_items(items, map(_dependency, written.links))
    except (Unavailable, Unverified):
        raise
    except Refused as refused:
        raise Refused(
            [_with_line_number(o, name, written.lines) for o in refused.obstacles]
        ) from None
    heading = f"Created {counted(len(created), 'item')}:"
    call.answer(created, [heading, *outline_lines(outline(created))])


@plan.command()
@click.argument("slug")
@click.argument("file", type=TEXT_FILE)
@with_invocation
def stash(call: Invocation, slug: str, file: str) -> None:
    """Keep a Markdown file, for new items to copy notes from."""
    stashed = call.author_client().stash_plan(slug, read_text(file))
    call.answer(stashed, [f"Stashed the plan {stashed.slug}."])


@plan.command()
@click.argument("slug")
@trust_option
@with_invocation
def show(call: Invocation, slug: str, trust: Trust | None) -> None:
    """Show a stashed plan."""
    found = call.client().plan(slug, trust=trust)
    if found is None:
        raise no_such("plan", slug)
    adopted = f", adopted by {found.adopted_by_id}" if found.adopted_by_id else ""
    heading = f"{found.slug} by {author(found.attribution)}{adopted}"
    call.answer(found, [heading, *quoted(found.markdown)])


def _variables(pairs: tuple[str, ...]) -> dict[str, str]:
    variables = {name.strip(): value for name, _, value in (p.partition("=") for p in pairs)}
    if len(variables) < len(pairs) or not all(variables.values()):
        raise click.UsageError("Give each --var once, as NAME=VALUE.")
    return variables


def _read(text: str, name: str, variables: Mapping[str, str]) -> PlanFile:
    """Parse a plan file, and report its faults as the server would."""
    try:
        return read_plan(text, name, variables)
    except Refusal as refusal:
        raise Refused([Obstacle(o.code, o.message, o.remedy) for o in refusal.obstacles]) from None


def _dependency(link: Link) -> NewDependency:
    kind, threshold = cast(DependencyKind, link.kind), cast(Role | None, link.unblock_at)
    return NewDependency(link.from_id, link.to_id, kind, threshold)


def _with_line_number(obstacle: Obstacle, name: str, lines: Mapping[str, int]) -> Obstacle:
    """Add to a server's refusal the line of the file that names the id at fault."""
    line = next((lines[each] for each in obstacle.ids if each in lines), None)
    return (
        replace(obstacle, message=f"{name}, line {line}: {obstacle.message}") if line else obstacle
    )
