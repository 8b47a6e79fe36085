"""Loads the embedding model once the server is up, and then keeps the embeddings up to date.

Until there is a model, and if there never is, searches go by words alone.
"""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import suppress

from workseal.graph.embeddings import Embedder
from workseal.graph.store import Store
from workseal.refusals import Refusal
from workseal.server import logs, responses
from workseal.text import meaning
from workseal.text.meaning import Model, ModelError

_POLL_SECONDS = 0.5
_FAULT_SECONDS = 60
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 5, 900


async def keep_embedding(store: Store, model: Model) -> None:
    embedder = Embedder(store.database, model)
    while True:
        has_more = False
        try:
            with suppress(Refusal):  # An outage. The next round will do it.
                # While writes are refused, as for a full disk, these must stop too.
                has_more = not store.writer.refusal_cause and await embedder.step()
        except Exception as error:
            responses.fault(error)
            await asyncio.sleep(_FAULT_SECONDS)
        await asyncio.sleep(0 if has_more else _POLL_SECONDS)


async def load_until_it_works(name: str) -> Model:
    seconds = _FIRST_RETRY_SECONDS
    while True:
        try:
            model = await _load(name)
            logs.log.info("model_loaded", model=name, id=model.id)
            return model
        except ModelError as error:
            logs.log.warning("no_model", reason=str(error), retry_seconds=seconds)
        await asyncio.sleep(seconds)
        seconds = min(4 * seconds, _LAST_RETRY_SECONDS)


def _load(name: str) -> asyncio.Future[Model]:
    """On a daemon thread, so that a download that hangs can't keep the server from stopping."""
    result: Future[Model] = Future()
    result.set_running_or_notify_cancel()

    def load() -> None:
        try:
            result.set_result(meaning.load(name, download=True))
        except ModelError as error:
            result.set_exception(error)

    threading.Thread(target=load, daemon=True).start()
    return asyncio.wrap_future(result)
