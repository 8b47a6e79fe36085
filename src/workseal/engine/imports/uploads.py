"""A large file comes in parts, which are stored until the import reads them."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Self

import orjson

from workseal.engine.change import Change
from workseal.engine.command import Command, Services
from workseal.engine.large import parts
from workseal.refusals import Checks, Refusal, require
from workseal.rules import values
from workseal.rules.documents import dumped, parsed
from workseal.rules.imports import sizes
from workseal.rules.imports.backlog import Backlog
from workseal.rules.imports.new_items import check_backlog
from workseal.rules.trust.actors import Access, confined


@dataclass(frozen=True, slots=True)
class Upload:
    """The parts of a file that `sendImportPart` has stored."""

    id: str
    parts: int

    def check(self) -> Checks:
        return [
            values.short_text("upload", self.id),
            values.within("parts", self.parts, 1, 100_000),
        ]


def parts_of(actor_id: str | None, upload_id: str) -> str:
    """Each actor has its own uploads, so nobody can add to another's."""
    return f"upload {actor_id} {upload_id}"


@dataclass(frozen=True)
class SendImportPart(Command[int]):
    """Returns the part's number."""

    upload: str
    number: int
    backlog: Backlog

    access = Access.OWN

    def check(self) -> Checks:
        return [*Upload(self.upload, 1).check(), values.within("number", self.number, 1, 100_000)]

    def is_final(self, result: int) -> bool:
        """A repeat stores the part again. That does no harm, and it may have been deleted since."""
        return False

    async def prepare(self, services: Services) -> Self:
        await self.admit_early(services)
        require(*await asyncio.to_thread(check_backlog, self.backlog))
        return self

    async def apply(self, change: Change) -> int:
        require(confined(change.actor, "Importing"))
        json = orjson.dumps(dumped(self.backlog, sparse=True))
        await parts.save(
            change.state.storage, parts_of(change.actor.id, self.upload), self.number, json
        )
        return self.number


async def each_part(change: Change, upload: Upload | None, last: Backlog) -> AsyncIterator[Backlog]:
    if upload:
        state, of = change.state, parts_of(change.actor.id, upload.id)
        for number in range(1, upload.parts + 1):
            if not (found := await parts.read(state.storage, state.name, of, number, number)):
                raise Refusal(sizes.missing_part(upload.id, number))
            yield parsed(Backlog, found[0])
    yield last
