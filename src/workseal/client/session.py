"""Sending any operation: credentials, idempotency and retries."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any, ClassVar
from urllib.parse import quote

from workseal.client.addresses import DEFAULT_URL, Address
from workseal.client.calls import call, finish
from workseal.client.errors import Refused, SetupError, Unreachable, no_such, refusal
from workseal.client.network import Network
from workseal.client.retries import RetryBudget, retry_after, was_turned_away
from workseal.client.transport import NoAnswer
from workseal.client.wire import Json, encode
from workseal.identity.keys import Key
from workseal.identity.proofs import sign_request

# This also matches a query that mentions the word, which then gets a harmless idempotency key.
_MUTATION = re.compile(r"\bmutation\b")
_UNDER = "query($id: ID!) { items(filter: {under: $id}) { __typename } }"
_GATEWAY_FAILURES = (502, 503, 504)
_LARGE_CHANGE_SECONDS = 3_600


class Session:
    """Give a `key` to sign each request, or a bearer `token`, or neither to be anonymous.

    `timeout` bounds the wait for one answer, and `retry_seconds` the time spent trying again.
    """

    _network_type: ClassVar[type[Network]]

    def __init__(
        self,
        url: str = DEFAULT_URL,
        *,
        workspace: str | None = None,
        key: Key | None = None,
        token: str | None = None,
        claimed_name: str | None = None,
        timeout: float = 60,
        retry_seconds: float = 30,
    ) -> None:
        if key and token:
            raise SetupError("Give a key or a token, not both.")
        self.address = Address.parse(url, workspace)
        self.key = key
        self._is_anonymous = not (key or token)
        self._timeout = timeout
        self._retry_seconds = retry_seconds
        self._network = self._network_type(self.address.url)
        self._headers = {
            "Content-Type": "application/json",
            "Accept": "application/graphql-response+json, application/json",
        }
        if token:
            self._headers["Authorization"] = f"Bearer {_header_value('token', token.strip())}"
        if claimed_name:
            self._headers["Workseal-Claimed-Name"] = quote(claimed_name, safe=" @:/")

    @call
    async def close(self) -> None:
        """Close the idle connections. A later request opens a new one."""
        await self._network.close()

    @call
    async def execute(
        self,
        query: str,
        variables: Mapping[str, Any] | None = None,
        *,
        idempotency_key: str | None = None,
        timeout: float | None = None,
    ) -> Json:
        """Run any operation and return its `data`, or raise `Refused` if it has any error.

        A mutation gets a fresh `idempotency_key`, unless you give your own.
        """
        return await self._execute(query, variables, idempotency_key, timeout)

    async def _execute(
        self,
        query: str,
        variables: Mapping[str, Any] | None,
        idempotency_key: str | None = None,
        timeout: float | None = None,
    ) -> Json:
        if idempotency_key is not None:
            _header_value("idempotency key", idempotency_key)
        elif _MUTATION.search(query):
            idempotency_key = os.urandom(16).hex()
        body = encode({"query": query, "variables": dict(variables or {})})
        answer = await self._answer(body, idempotency_key, timeout or self._timeout)
        if answer.get("errors"):
            raise refusal(answer, idempotency_key)
        data: Json = answer["data"]
        return data

    async def _field(self, query: str, /, **variables: Any) -> Any:
        """Run an operation, and return its one root field. Variables that are None aren't sent."""
        given = {name: value for name, value in variables.items() if value is not None}
        (value,) = (await self._execute(query, given)).values()
        return value

    async def _item(self, query: str, /, **variables: Any) -> Any:
        """Like `_field`, for a query made by `of_item`. Raise NOT_FOUND if there is none."""
        if (item := await self._field(query, **variables)) is None:
            raise await self._missing_item(variables["id"])
        return item

    async def _large_change(self, query: str, /, **variables: Any) -> Any:
        """As `_field`, for a mutation that may take minutes."""
        timeout = max(self._timeout, _LARGE_CHANGE_SECONDS)
        (value,) = (await self._execute(query, variables, timeout=timeout)).values()
        return value

    async def _missing_item(self, item_id: str) -> Refused:
        # `item(id:)` only answers null. A filter on the id is refused, and says if it was deleted.
        try:
            await self._execute(_UNDER, {"id": item_id})
        except Refused as refused:
            if refused.code == "NOT_FOUND":
                return refused
        return no_such("item", item_id)

    async def _answer(self, body: bytes, idempotency_key: str | None, timeout: float) -> Json:
        # The server remembers idempotency keys only for verified callers, so an anonymous caller's
        # retry could write twice.
        is_repeatable = idempotency_key is None or not self._is_anonymous
        budget = RetryBudget(self._retry_seconds, self._network.sleep)
        while True:
            try:
                answer = await self._attempt(body, idempotency_key, timeout)
            except NoAnswer as failure:
                if (is_repeatable or not failure.was_sent) and await budget.wait():
                    continue
                unreachable = Unreachable(f"No answer from {self.address.server}: {failure}.")
                unreachable.idempotency_key = idempotency_key
                raise unreachable from failure
            pause = retry_after(answer)
            is_safe = is_repeatable or was_turned_away(answer)
            if pause is None or not (is_safe and await budget.wait(pause)):
                return answer

    async def _attempt(self, body: bytes, idempotency_key: str | None, timeout: float) -> Json:
        headers = dict(self._headers)
        if idempotency_key:
            headers["Idempotency-Key"] = idempotency_key
        if self.key:  # Each attempt is signed anew, since a proof can be used only once.
            headers["Authorization"] = f"Proof {sign_request(self.key, self.address.url, body)}"
        status, content = await self._network.post(body, headers, timeout)
        if answer := graphql_answer(content):
            return answer
        if status in _GATEWAY_FAILURES:
            raise NoAnswer(ConnectionError(f"HTTP {status}"), was_sent=True)
        raise Unreachable(f"{self.address.url} answered with HTTP {status}, and not in GraphQL.")


def of_item(fields: str, variables: str = "") -> str:
    """Return a query for these fields of the item `$id`. `variables` declares any that they use."""
    declared = f"$id: ID!, $trust: Trust, {variables}".rstrip(", ")
    return f"query({declared}) {{ item(id: $id, trust: $trust) {{ {fields} }} }}"


def missing_item(client: Session, item_id: str) -> Refused:
    """Return the refusal for an item that a `Client` didn't find, saying whether it was deleted."""
    return finish(client._missing_item(item_id))


def graphql_answer(content: bytes) -> Json | None:
    try:
        answer = json.loads(content)
    except ValueError:
        return None
    match answer:
        case {"errors": [dict(), *_]} | {"data": dict()}:
            return dict(answer)
    return None


def _header_value(name: str, value: str) -> str:
    if not (value and value.isascii() and value.isprintable()):
        raise SetupError(f"The {name} must be one line of printable ASCII.")
    return value
