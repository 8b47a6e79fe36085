"""`AsyncClient`: the calls of `Client`, awaited."""

import asyncio
import inspect
import io
import secrets
import subprocess
import sys
from contextlib import aclosing, asynccontextmanager

import pytest
from support.refusals import refused
from support.stories import plan

from workseal.client import AsyncClient, Client, Key, Unreachable, Unverified


def twin(client, **options):
    return AsyncClient(client.address.url, **{"key": client.key, "retry_seconds": 0} | options)


def calls(kind):
    return {name: getattr(kind, name) for name in dir(kind) if not name.startswith("_")}


def test_both_clients_have_the_same_calls_from_one_definition():
    blocking, awaited = calls(Client), calls(AsyncClient)

    assert len(blocking) > 90
    assert {name: method.__wrapped__ for name, method in blocking.items()} == awaited
    assert all(map(inspect.iscoroutinefunction, awaited.values()))
    assert not any(map(inspect.iscoroutinefunction, blocking.values()))
    assert inspect.signature(Client) == inspect.signature(AsyncClient)


def test_the_command_line_loads_neither_asyncio_nor_httpx():
    program = "import sys, workseal.cli.main; print({'asyncio', 'httpx'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_an_agent_claims_notes_and_completes(owner, worker):
    plan(owner, "a", b={"blocked_by": ["a"]})

    async def work():
        async with twin(worker) as agent:
            with refused("BLOCKED", ids=["a"]):
                await agent.claim_item("b")
            with refused("NOT_FOUND"):
                await agent.details("nothing")
            claim = await agent.claim_next()
            note = await agent.write_note(claim.item_id, "All pass", key="evidence")
            return note, await agent.advance(claim.item_id, "COMPLETE")

    note, done = asyncio.run(work())

    assert note.signature
    assert list(owner.notes("a")) == [note]
    assert list(done.unblocked) == list(owner.ready()) == [owner.item("b")]


def test_a_list_is_paged_with_async_for(owner):
    plan(owner, "top")
    made = owner.create_items({"title": f"Child {n}", "parent_id": "top"} for n in range(5))

    async def read():
        async with twin(owner) as client:
            page = await client.ready(first=2)
            assert list(page.nodes) == made[:2]
            assert list((await page.anext_page()).nodes) == made[2:4]
            assert list((await page.awhole()).nodes) == made
            assert [item async for item in page] == made
            assert [item async for item in (await client.details("top", first=2)).children] == made

    asyncio.run(read())


def test_a_page_names_the_way_that_its_client_needs(owner):
    async def read():
        async with twin(owner) as client:
            page = await client.items()
        for wrong in (lambda: list(page), page.whole, page.next_page):
            with pytest.raises(TypeError, match="use `async for`"):
                wrong()
        with pytest.raises(TypeError, match="use `for`"):
            aiter(owner.items())

    asyncio.run(read())


def test_events_are_followed_from_the_call_on(owner):
    plan(owner, "before")

    async def follow():
        async with twin(owner) as client, aclosing(await client.follow_events()) as events:
            await client.create_item("Missed by no one", id="first")
            first = await anext(events)
            second, _ = await asyncio.gather(anext(events), client.create_item("Live", id="second"))
            return first.item_id, second.item_id

    assert asyncio.run(follow()) == ("first", "second")


def test_a_stranger_who_follows_learns_the_verdict(owner):
    async def follow():
        async with twin(owner, key=Key.generate()) as stranger:
            await anext(await stranger.follow_events(after_seq=0))

    with pytest.raises(Unverified):
        asyncio.run(follow())


def test_a_workspace_is_exported_and_restored(owner, worker, connect):
    plan(owner, "a", b={"blocked_by": ["a"]})
    copy = connect(key=owner.key, workspace=f"copy-{secrets.token_hex(6)}")

    async def move(file):
        async with twin(owner) as source, twin(copy) as target, twin(worker) as unentitled:
            with refused("FORBIDDEN"):
                await unentitled.export(file)
            await source.export(file)
            file.seek(0)
            await target.restore(file)

    asyncio.run(move(io.BytesIO()))

    assert list(copy.items()) == list(owner.items())


def test_a_request_that_is_too_large_is_refused_and_the_client_goes_on(owner):
    async def send():
        async with twin(owner) as client:
            with refused("TOO_LARGE"):
                await client.create_item("Big", description="x" * 5 * 2**20)
            return await client.items()

    assert not asyncio.run(send())


@asynccontextmanager
async def silent_server(answer=b""):
    """Never finishes an answer. Its queue says when a request comes, and when a caller hangs up."""
    seen = asyncio.Queue()

    async def listen(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        seen.put_nowait("request")
        writer.write(answer)
        if not answer:
            await reader.read()
            seen.put_nowait("hung up")
        writer.close()

    async with await asyncio.start_server(listen, "127.0.0.1", 0, backlog=256) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", seen


def test_two_hundred_calls_wait_at_once_and_each_hangs_up_when_cancelled():
    async def wait():
        async with silent_server() as (url, seen), AsyncClient(url, key=Key.generate()) as client:
            waiting = [asyncio.create_task(client.claim_next()) for _ in range(200)]
            assert [await seen.get() for _ in waiting] == ["request"] * 200
            for task in waiting:
                task.cancel()
            assert [await seen.get() for _ in waiting] == ["hung up"] * 200
            await asyncio.wait(waiting)
            assert all(task.cancelled() for task in waiting)

    asyncio.run(asyncio.wait_for(wait(), 120))


def test_no_answer_in_time_is_unreachable():
    async def ask():
        async with silent_server() as (url, seen):
            with pytest.raises(Unreachable, match="timed out"):
                await AsyncClient(url, timeout=0.2, retry_seconds=0).viewer()
            while await seen.get() != "hung up":
                pass

    asyncio.run(ask())


def test_an_export_that_is_cut_short_fails_in_both_clients():
    async def export():
        half = b"HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\nhalf"
        async with silent_server(half) as (url, _):
            with pytest.raises(Unreachable, match="cut short"):
                await asyncio.to_thread(Client(url).export, io.BytesIO())
            with pytest.raises(Unreachable, match="complete"):
                await AsyncClient(url).export(io.BytesIO())

    asyncio.run(export())
