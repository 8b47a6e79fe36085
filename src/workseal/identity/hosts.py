"""The addresses that a key document may be fetched from.

Whoever owns a name can point it anywhere, and the server must not become their way into its own
network. So a name is resolved once, and the connection goes to an address that was checked.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from workseal.identity.errors import KeysUnavailableError

Resolver = Callable[[str], Awaitable[Sequence[str]]]

# All public IPv6 is in here. NAT64 and IPv4-mapped addresses, which can wrap a private one, aren't.
_GLOBAL_UNICAST = ip_network("2000::/3")
# Python 3.11's `is_global` is true for these: 6to4, and protocol assignments.
_NOT_PUBLIC = (ip_network("2002::/16"), ip_network("192.0.0.0/24"))

# Lookups can't be cancelled, so they have their own threads. Slow ones would otherwise fill the
# default pool, which also resolves Neo4j's address.
_LOOKUPS = ThreadPoolExecutor(32, "key-host-lookup")


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().run_in_executor(
        _LOOKUPS, lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    )
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


async def checked_addresses(
    host: str, private_hosts: Collection[str], resolver: Resolver
) -> Sequence[str]:
    """Return all of a host's addresses, or raise if any of them isn't allowed."""
    try:
        addresses = await resolver(host)
    except (OSError, UnicodeError):
        addresses = []
    if not addresses:
        raise KeysUnavailableError(f"{host} has no address")
    is_allowed = _is_ordinary_host if host in private_hosts else _is_public
    if not all(is_allowed(ip_address(address)) for address in addresses):
        raise KeysUnavailableError(f"{host} has an address that is not public: see private_hosts")
    return addresses


def _is_ordinary_host(address: IPv4Address | IPv6Address) -> bool:
    """Whether even a private host may have this address.

    Link-local ones are ruled out, because clouds serve a machine's credentials there.
    """
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    return not (address.is_link_local or address.is_multicast or address.is_unspecified)


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    is_special = any(address in network for network in _NOT_PUBLIC)
    return address.is_global and _is_ordinary_host(address) and not is_special
