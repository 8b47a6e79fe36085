"""Pausing an item until a person has seen to it, and that person's answer."""

from strawberry import ID

from workseal.engine.fleet.pauses import AnswerQuestion, AskQuestion, StopAttempts
from workseal.resolvers.moves import advances_in
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.schema.context import Info
from workseal.schema.moves import Advance, Advanced


@mutation(Advance, AskQuestion)
async def ask_question(info: Info, item_id: ID, question: str) -> Advanced:
    """As its holder, pause an item with a question for a person. It ends your claim."""
    [advanced] = await advances_in(await send(info, AskQuestion(item_id, question)))
    return advanced


@mutation(Advance, AnswerQuestion)
async def answer_question(
    info: Info, item_id: ID, answer: str, if_version: int | None = None
) -> Advanced:
    """As a PERSON, resume a paused item and grant it more attempts. The answer becomes a host's
    note in its protected state, and its briefing shows that with the question. With `ifVersion`,
    an item that has changed since is refused as CONFLICT."""
    [advanced] = await advances_in(await send(info, AnswerQuestion(item_id, answer, if_version)))
    return advanced


@mutation(Advance, StopAttempts)
async def stop_attempts(info: Info, item_id: ID, reason: str) -> Advanced:
    """As a HOST, pause an item as out of attempts, so that `needs` lists it."""
    [advanced] = await advances_in(await send(info, StopAttempts(item_id, reason)))
    return advanced
