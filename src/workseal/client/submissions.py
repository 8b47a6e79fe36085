"""Submitting a commit, and reporting its checks and reviews.

These methods only talk to the server. `workseal.repository` runs git and the checks.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

from workseal.client.calls import call
from workseal.client.code_records import (
    CodeSettings,
    Inspection,
    ItemCode,
    ReviewDecision,
    Submission,
    Waiver,
)
from workseal.client.enums import ReviewVerdict, Trust
from workseal.client.moves import ADVANCE, Advance
from workseal.client.records import selection
from workseal.client.session import Session, of_item
from workseal.client.wire import api_input


class Submissions(Session):
    @call
    async def code_settings(self) -> CodeSettings | None:
        """Return the workflow's `code:` and its checks, or None if it has none."""
        query = f"{{ workspace {{ code {{ {selection(CodeSettings)} }} }} }}"
        data = (await self._field(query))["code"]
        return CodeSettings.parse(data) if data else None

    @call
    async def item_code(self, item_id: str, *, trust: Trust | None = None) -> ItemCode:
        return ItemCode.parse(
            await self._item(of_item(selection(ItemCode)), id=item_id, trust=trust)
        )

    @call
    async def item_submissions(
        self, item_id: str, *, trust: Trust | None = None
    ) -> list[Submission]:
        """List all that was ever submitted for an item, oldest first."""
        query = of_item(f"submissions {{ {selection(Submission)} }}")
        found = (await self._item(query, id=item_id, trust=trust))["submissions"]
        return [Submission.parse(data) for data in found]

    @call
    async def submissions(self, commit: str) -> list[Submission]:
        """List the submissions that pin this commit, or that landed as this merge commit."""
        query = f"""query($commit: String!) {{
            submissions(commit: $commit) {{ {selection(Submission)} }}
        }}"""
        return [Submission.parse(data) for data in await self._field(query, commit=commit)]

    @call
    async def envelopes(self, item_id: str, *, trust: Trust | None = None) -> list[str]:
        """Return the DSSE envelopes of an item's checks and landings, as JSON, oldest first."""
        query = of_item("submissions { checks { envelope } landing { envelopes } }")
        found: list[str] = []
        for each in (await self._item(query, id=item_id, trust=trust))["submissions"]:
            found += [check["envelope"] for check in each["checks"] if check["envelope"]]
            found += each["landing"]["envelopes"] if each["landing"] else []
        return found

    @call
    async def submit(
        self, item_id: str, commit: str | None = None, *, summary: str | None = None
    ) -> Advance:
        """Move an item to REVIEW, and pin a commit, given as its whole hash."""
        query = f"""mutation($id: ID!, $commit: String, $summary: String) {{
            submitItem(id: $id, commit: $commit, summary: $summary) {{ {ADVANCE} }}
        }}"""
        return Advance.parse(await self._field(query, id=item_id, commit=commit, summary=summary))

    @call
    async def record_checks(
        self,
        item_id: str,
        commit: str,
        envelopes: Sequence[str] = (),
        *,
        inspection: Inspection | None = None,
    ) -> Submission:
        """Report checks that this HOST ran, and what the commit changes. A failure returns it."""
        query = f"""mutation(
            $id: ID!, $commit: String!, $envelopes: [String!]!, $inspection: InspectionInput
        ) {{
            recordChecks(
                id: $id, commit: $commit, envelopes: $envelopes, inspection: $inspection
            ) {{ {selection(Submission)} }}
        }}"""
        found = api_input(asdict(inspection)) if inspection else None
        return Submission.parse(
            await self._field(
                query, id=item_id, commit=commit, envelopes=envelopes, inspection=found
            )
        )

    @call
    async def report_check(
        self,
        item_id: str,
        commit: str,
        name: str,
        *,
        passed: bool,
        junit: str | None = None,
        output: str | None = None,
    ) -> Submission:
        """Report a check that ran elsewhere. The server makes its envelope, which is unsigned."""
        query = f"""mutation(
            $id: ID!, $commit: String!, $name: String!, $passed: Boolean!, $junit: String,
            $output: String
        ) {{
            reportCheck(
                id: $id, commit: $commit, name: $name, passed: $passed, junit: $junit,
                output: $output
            ) {{ {selection(Submission)} }}
        }}"""
        result = {"name": name, "passed": passed, "junit": junit, "output": output}
        return Submission.parse(await self._field(query, id=item_id, commit=commit, **result))

    @call
    async def review_item(
        self,
        item_id: str,
        verdict: ReviewVerdict,
        message: str,
        *,
        commit: str | None = None,
        if_version: int | None = None,
    ) -> ReviewDecision:
        """Decide on someone else's work. `commit` is the one that you read, if it has one."""
        query = f"""mutation(
            $id: ID!, $verdict: ReviewVerdict!, $commit: String, $message: String!, $version: Int
        ) {{
            reviewItem(
                id: $id, verdict: $verdict, commit: $commit, message: $message, ifVersion: $version
            ) {{
                {selection(ReviewDecision)}
            }}
        }}"""
        given = {"verdict": verdict, "commit": commit, "message": message, "version": if_version}
        return ReviewDecision.parse(await self._field(query, id=item_id, **given))

    @call
    async def waive_code(self, item_id: str, *, reason: str) -> Waiver:
        """Let one item complete without a commit. It needs MAINTAIN."""
        query = f"""mutation($id: ID!, $reason: String!) {{
            waiveCode(id: $id, reason: $reason) {{ {selection(Waiver)} }}
        }}"""
        return Waiver.parse(await self._field(query, id=item_id, reason=reason))

    @call
    async def return_submission(
        self,
        submission_id: str,
        reason: Literal["CONFLICT", "FAILED_ON_TARGET", "NOTHING_TO_LAND"],
        *,
        detail: str | None = None,
        files: Sequence[str] = (),
        envelopes: Sequence[str] = (),
    ) -> Submission:
        """Send back what can't land. FAILED_ON_TARGET needs the envelope of a failed check."""
        query = f"""mutation(
            $id: ID!, $reason: ReturnReason!, $detail: String, $files: [String!]!,
            $envelopes: [String!]!
        ) {{
            returnSubmission(
                id: $id, reason: $reason, detail: $detail, files: $files, envelopes: $envelopes
            ) {{ {selection(Submission)} }}
        }}"""
        why = {"reason": reason, "detail": detail, "files": files, "envelopes": envelopes}
        return Submission.parse(await self._field(query, id=submission_id, **why))
