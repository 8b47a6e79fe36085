"""Calls between two processes of a server, when one of them goes wrong."""

import asyncio
import socket

from workseal.refusals import Refusal, invalid
from workseal.server.link import Link


def refuse():
    raise Refusal(invalid("It", "is wrong"), hint="Mend it")


HANDLERS = {"echo": lambda v: v, "refuse": refuse, "crash": lambda: 1 / 0, "odd": lambda: lambda: 0}


def test_a_call_that_fails_fails_no_other_and_a_broken_link_is_unavailable():
    async def story():
        near, far = [await Link.over(end) for end in socket.socketpair()]
        hang = {"hang": asyncio.Event().wait}
        serving = asyncio.create_task(near.serve({}))
        answering = asyncio.create_task(far.serve(HANDLERS | hang))
        hanging = asyncio.create_task(near.call("hang"))
        calls = [("echo", 1), ("refuse",), ("crash",), ("odd",), ("echo", lambda: 0), ("echo", 2)]
        answers = await asyncio.gather(*(near.call(*c) for c in calls), return_exceptions=True)
        answering.cancel()
        await serving
        return answers + await asyncio.gather(hanging, near.call("echo", 3), return_exceptions=True)

    answers = asyncio.run(story())

    assert [a.obstacles[0].code if isinstance(a, Refusal) else a for a in answers] == [
        *(1, "INVALID", "INTERNAL", "INTERNAL", "INTERNAL", 2),
        *("UNAVAILABLE", "UNAVAILABLE"),
    ]
    assert answers[1].extra == {"hint": "Mend it"}
