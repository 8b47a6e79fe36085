"""Reads every item that the caller may see, a page at a time, for an export to another tool."""

from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass
from typing import Any

from workseal.client.enums import Trust
from workseal.client.errors import Refused
from workseal.client.session import Session
from workseal.client.wire import Json

_PAGE = 100
_INNER_PAGE = 20
_PAGE_INFO = "pageInfo { hasNextPage endCursor }"


@dataclass(frozen=True, slots=True)
class InnerList:
    """One of an item's connections."""

    field: str
    arguments: str
    nodes: str

    def selection(self, paging: str) -> str:
        return (
            f"{self.field}({self.arguments} {paging}) {{ nodes {{ {self.nodes} }} {_PAGE_INFO} }}"
        )


class BacklogPages:
    def __init__(self, session: Session, trust: Trust | None) -> None:
        self._session = session
        self._trust = trust

    async def items(
        self, fields: str, lists: Mapping[str, InnerList]
    ) -> AsyncGenerator[Json, None]:
        """Yield each item, oldest first, with the whole of each list under its key in `lists`."""
        paging = f"first: {_INNER_PAGE}"
        inner = " ".join(f"{name}: {each.selection(paging)}" for name, each in lists.items())
        async for item in self.nodes("items", f"id {fields} {inner}", "order: OLDEST"):
            for name, each in lists.items():
                item[name] = await self._whole(item["id"], each, item[name])
            yield item

    async def nodes(self, root: str, fields: str, order: str = "") -> AsyncGenerator[Json, None]:
        query = f"""query($first: Int, $after: String, $trust: Trust) {{
            {root}({order} first: $first, after: $after, trust: $trust) {{
                nodes {{ {fields} }} {_PAGE_INFO}
            }}
        }}"""
        info: Json = {"hasNextPage": True, "endCursor": None}
        while info["hasNextPage"]:
            page = await self._page(query, after=info["endCursor"])
            for node in page["nodes"]:
                yield node
            info = page["pageInfo"]

    async def withheld(self, root: str) -> int:
        query = f"query($trust: Trust) {{ {root}(first: 1, trust: $trust) {{ withheldCount }} }}"
        return int((await self._session._field(query, trust=self._trust))["withheldCount"])

    async def _whole(self, item_id: str, inner: InnerList, page: Json) -> list[Json]:
        query = f"""query($id: ID!, $first: Int, $after: String, $trust: Trust) {{
            item(id: $id, trust: $trust) {{ {inner.selection("first: $first, after: $after")} }}
        }}"""
        nodes: list[Json] = page["nodes"]
        while page["pageInfo"]["hasNextPage"]:
            item = await self._page(query, id=item_id, after=page["pageInfo"]["endCursor"])
            if item is None:  # It was deleted meanwhile.
                break
            page = item[inner.field]
            nodes += page["nodes"]
        return nodes

    async def _page(self, query: str, **variables: str | None) -> Any:
        """Ask for fewer rows for as long as the answer would be too large."""
        first = _PAGE
        while True:
            try:
                return await self._session._field(
                    query, first=first, trust=self._trust, **variables
                )
            except Refused as refused:
                if refused.code != "TOO_LARGE" or first == 1:
                    raise
                first = max(1, first // 4)
