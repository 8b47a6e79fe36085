"""Fetches a small JSON document from a server that may be hostile. The caller sets the deadline."""

import asyncio
import json
import ssl
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx

from workseal.identity import hosts
from workseal.identity.errors import IdentityError, KeysUnavailableError
from workseal.identity.locations import check_url

MAX_BYTES = 64 * 1024

_CONNECT_SECONDS = 2  # Leaves time for a second address, when the first swallows packets.
_GONE = (404, 410)


class Fetcher:
    def __init__(
        self,
        private_hosts: Collection[str] = (),
        ca_certificates: str | None = None,
        resolver: hosts.Resolver = hosts.resolve,
    ) -> None:
        self._private_hosts = private_hosts
        self._ca_certificates = ca_certificates
        self._resolver = resolver

    async def get(self, location: str | Path) -> dict[str, Any]:
        """Fetch a document.

        Raise IdentityError if it is gone, and otherwise KeysUnavailableError.
        """
        if isinstance(location, Path):
            return await asyncio.to_thread(read_file, location)
        check_url(location)
        url = httpx.URL(location)
        for address in await hosts.checked_addresses(url.host, self._private_hosts, self._resolver):
            try:
                with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                    return _parsed(await self._download(url, address))
            except (httpx.HTTPError, OSError):
                raise KeysUnavailableError(f"{url.host} broke off its answer") from None
        raise KeysUnavailableError(f"{url.host} is down, or its certificate is not trusted")

    async def _download(self, url: httpx.URL, address: str) -> bytes:
        # The bare transport follows no redirect, keeps no cookie and asks no proxy.
        async with httpx.AsyncHTTPTransport(verify=self._tls) as transport:
            request = httpx.Request(
                "GET",
                url.copy_with(host=address),
                headers={
                    "Host": url.netloc.decode(),
                    "Accept": "application/did+json, application/json, */*",
                    "Accept-Encoding": "identity",
                    "User-Agent": "workseal",
                },
                extensions={"sni_hostname": url.host, "timeout": {"connect": _CONNECT_SECONDS}},
            )
            response = await transport.handle_async_request(request)
            if response.status_code in _GONE:
                raise IdentityError(f"the key document is gone ({response.status_code})")
            if response.status_code != 200:
                raise KeysUnavailableError(f"{url.host} answered {response.status_code}, not 200")
            body = bytearray()
            async for chunk in response.aiter_raw():  # Raw, so that nothing is decompressed.
                body += chunk
                if len(body) > MAX_BYTES:
                    break
            return bytes(body)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        context = httpx.create_ssl_context(trust_env=False)
        if self._ca_certificates:
            context.load_verify_locations(cadata=self._ca_certificates)
        return context


def read_file(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return _parsed(file.read(MAX_BYTES + 1))
    except FileNotFoundError:
        raise IdentityError("the key file is not there") from None
    except OSError as error:
        raise KeysUnavailableError(f"the key file can't be read ({error.strerror})") from None


def _parsed(body: bytes) -> dict[str, Any]:
    if len(body) > MAX_BYTES:
        raise KeysUnavailableError(f"the key document is over {MAX_BYTES // 1024} KiB")
    with suppress(ValueError, RecursionError):
        if isinstance(document := json.loads(body), dict):
            return document
    raise KeysUnavailableError("the key document is not a JSON object")
