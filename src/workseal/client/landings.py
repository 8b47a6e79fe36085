"""The merge queue, and the records of the target branch's moves."""

from collections.abc import Sequence
from typing import Unpack

from workseal.client.calls import call
from workseal.client.code_records import Landing, Submission
from workseal.client.enums import LandingState
from workseal.client.events import EVENT, Event
from workseal.client.pages import Listing, Page, Paging
from workseal.client.records import selection
from workseal.client.session import Session

_QUEUE = Listing("mergeQueue", {}, Submission)
_LANDINGS = Listing("landings", {"state": "LandingState"}, Landing)


class Landings(Session):
    @call
    async def merge_queue(self, **paging: Unpack[Paging]) -> Page[Submission]:
        """List the open submissions, oldest first. One with no `obstacles` is ready to land."""
        return await _QUEUE.fetch(self, paging)

    @call
    async def landings(
        self, state: LandingState | None = None, **paging: Unpack[Paging]
    ) -> Page[Landing]:
        return await _LANDINGS.fetch(self, paging, state=state)

    @call
    async def begin_landing(
        self,
        base: str,
        merges: Sequence[tuple[str, str]],
        envelopes: Sequence[str],
        *,
        flaky_tests: Sequence[str] = (),
    ) -> Landing:
        """Say that the target is about to move from `base`.

        `merges` pairs each submission's id with its merge commit. The last is the new tip, and
        `envelopes` are its passes.
        """
        query = f"""mutation(
            $base: String!, $merges: [MergeInput!]!, $envelopes: [String!]!, $flaky: [String!]!
        ) {{
            beginLanding(base: $base, merges: $merges, envelopes: $envelopes, flakyTests: $flaky) {{
                {selection(Landing)}
            }}
        }}"""
        inputs = [{"submissionId": submission, "commit": commit} for submission, commit in merges]
        return Landing.parse(
            await self._field(
                query, base=base, merges=inputs, envelopes=envelopes, flaky=flaky_tests
            )
        )

    @call
    async def finish_landing(self, landing_id: str) -> Landing:
        """Say that the target has moved, which completes the items. It is safe to repeat."""
        query = f"mutation($id: ID!) {{ finishLanding(id: $id) {{ {selection(Landing)} }} }}"
        return Landing.parse(await self._field(query, id=landing_id))

    @call
    async def abandon_landing(self, landing_id: str) -> Landing:
        """Say that the target didn't move. It is safe to repeat."""
        query = f"mutation($id: ID!) {{ abandonLanding(id: $id) {{ {selection(Landing)} }} }}"
        return Landing.parse(await self._field(query, id=landing_id))

    @call
    async def endorse_commit(self, commit: str, *, reason: str) -> Event:
        """Account for a commit that reached the target without a landing. For a PERSON."""
        query = f"""mutation($commit: String!, $reason: String!) {{
            endorseCommit(commit: $commit, reason: $reason) {{ {EVENT} }}
        }}"""
        return Event.parse(await self._field(query, commit=commit, reason=reason))
