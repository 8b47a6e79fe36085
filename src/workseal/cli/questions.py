"""`ask` and `answer`."""

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.render.work import moved_lines


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("question")
@with_invocation
def ask(call: Invocation, item_id: str, question: str) -> None:
    """Pause the item that you hold, with a question for a person.

    Ask rather than guess, or bend a test that seems wrong. It ends your claim, and whoever takes
    the item next is told the answer.
    """
    moved = call.named_client().ask(item_id, question)
    call.answer(moved, [*moved_lines([moved]), "It waits for a person. Stop work on it."])


@click.command()
@click.argument("item_id", metavar="ID")
@click.argument("text")
@with_invocation
def answer(call: Invocation, item_id: str, text: str) -> None:
    """As a person, answer a paused item, which resumes it.

    Its next briefing has your words whole, and a runner gives it its attempts again. If it asked
    nothing, they are advice.
    """
    moved = call.named_client().answer(item_id, text)
    call.answer(moved, moved_lines([moved]))
