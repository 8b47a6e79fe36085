"""The URL of a did:web's document, and the rules for which URLs may be fetched."""

import re

from workseal.identity.errors import IdentityError

WEB_METHOD = "did:web:"

_MAX_LENGTH = 500
_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
# A last label that begins with a letter rules out IP addresses in all their spellings.
_HOST = rf"(?:{_LABEL}\.)*(?=[a-z]){_LABEL}"
_PORT = r"(?P<port>[1-9][0-9]{0,4})"
_SEGMENT = r"(?!\.\.?(?:[:/?]|$))[\w.~-]+"

_WEB_DID = re.compile(rf"{WEB_METHOD}{_HOST}(?:%3A{_PORT})?(?::{_SEGMENT})*", re.ASCII)
_URL = re.compile(rf"https://{_HOST}(?::{_PORT})?(?:/{_SEGMENT})*/?(?:\?[\w.~=&-]+)?", re.ASCII)


def document_url(did: str) -> str:
    if not _is_well_formed(_WEB_DID, did):
        raise IdentityError(
            "a did:web must be a host name in lower case, then perhaps %3A and a port, then path"
            " segments, with no IP address, no empty or dot segment and no other escape"
        )
    host, *path = did.removeprefix(WEB_METHOD).split(":")
    return f"https://{host.replace('%3A', ':')}/{'/'.join(path) or '.well-known'}/did.json"


def check_url(url: str) -> None:
    if not _is_well_formed(_URL, url):
        raise IdentityError(
            "a key document's URL must be https:// and a host name in lower case, with no IP"
            " address, no user, no empty or dot segment and no escape"
        )


def is_host_name(text: str) -> bool:
    return len(text) <= _MAX_LENGTH and re.fullmatch(_HOST, text) is not None


def matches(pattern: str, did: str) -> bool:
    """Whether a DID fits a pattern.

    `*` matches neither a colon nor an escape, so it can't reach another path, port or host.
    """
    return re.fullmatch("[^:%]*".join(map(re.escape, pattern.split("*"))), did) is not None


def _is_well_formed(form: re.Pattern[str], text: str) -> bool:
    found = form.fullmatch(text) if len(text) <= _MAX_LENGTH else None
    return found is not None and int(found["port"] or 443) < 2**16
