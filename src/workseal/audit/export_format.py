"""The export format: JSON Lines, each linked to the one before, ending with a signed head.

docs/evidence.md describes it.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import orjson

from workseal.identity.errors import IdentityError
from workseal.identity.keys import Key
from workseal.identity.proofs import sign_head
from workseal.identity.signatures import check_head

FORMAT = "workseal-export"
VERSION = 9

_LONGEST_LINE = 16 * 2**20  # The fullest item, with every character escaped, is under 4 MiB.
_LINK_LENGTH = 32
_OPENING = b'{"link":"'
_BODY_AT = len(_OPENING) + _LINK_LENGTH + len(b'",')


class Fault(Exception):
    """The first thing that is wrong with an export."""


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    kind: str
    data: dict[str, Any]

    def __str__(self) -> str:
        data = self.data
        if self.kind == "event" and isinstance(data.get("attribution"), dict):
            data = data["attribution"]
        keys = (
            ("from_id", "kind", "to_id")
            if self.kind == "dependency"
            else ("id", "slug", "seq", "item_id")
        )
        names = [str(data[key])[:200] for key in keys if key in data]
        name = " ".join(names if self.kind == "dependency" else names[:1])
        return f"line {self.line} ({self.kind[:20]} {name}".rstrip() + ")"


class ArchiveWriter:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._link = ""
        self.write("format", {"name": FORMAT, "version": VERSION})

    def write(self, kind: str, data: dict[str, Any]) -> None:
        # With `default`, a value that was tampered with is still written, for `verify` to name.
        body = orjson.dumps({"type": kind, "data": data}, default=str)[1:]
        self._link = _link(self._link, body)
        self._file.write(b'%s%s",%s\n' % (_OPENING, self._link.encode(), body))

    def close(self, key: Key, seq: int, head: str) -> None:
        signature = sign_head(key, {"seq": seq, "hash": head, "link": self._link})
        self.write("head", {"seq": seq, "hash": head, "signature": signature})


class ArchiveReader:
    """Yields the records between the first line and the head, and checks their links."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.version = VERSION
        self.signer = ""
        self.head: tuple[int, str] = (0, "")

    def __iter__(self) -> Iterator[Record]:
        link, number = "", 0
        while line := self._file.readline(_LONGEST_LINE):
            if not line.strip():
                continue
            number += 1
            line = line.removeprefix(b"\xef\xbb\xbf") if number == 1 else line
            record = _parse(number, line)
            if self.signer:
                raise Fault(f"{record} comes after the signed head.")
            signed_link, link = link, _link(link, line[_BODY_AT:].rstrip(b"\r\n"))
            if not line.startswith(b'%s%s",' % (_OPENING, link.encode())):
                raise Fault(f"{record} was changed, added or moved, or one before it was removed.")
            if record.kind == "head":
                self._take_head(record, signed_link)
            elif number == 1:
                self.version = record.data["version"]
            else:
                yield record
        if not self.signer:
            raise Fault(f"It is cut short: there is no signed head after line {number}.")

    def _take_head(self, record: Record, link: str) -> None:
        head = {"seq": record.data.get("seq"), "hash": record.data.get("hash"), "link": link}
        try:
            self.signer = check_head(str(record.data.get("signature")), head)
        except IdentityError as error:
            raise Fault(f"{record} has a bad signature: {error}.") from None
        self.head = (record.data["seq"], record.data["hash"])


def _link(previous: str, body: bytes) -> str:
    return hashlib.sha256(previous.encode() + body).hexdigest()[:_LINK_LENGTH]


def _parse(number: int, line: bytes) -> Record:
    try:
        parsed = orjson.loads(line)
    except orjson.JSONDecodeError:
        parsed = None
    match parsed:
        case {"type": "format", "data": {"name": name, "version": int(version)}} if number == 1:
            if name == FORMAT and version > VERSION:
                raise Fault(
                    f"It is in format {version}, from a newer Workseal. Upgrade to read it."
                )
            if name == FORMAT:
                return Record(number, "format", {"version": version})
        case {"type": str(kind), "data": dict(data)} if number > 1:
            return Record(number, kind, data)
    if number == 1:
        raise Fault("It is not a Workseal export: line 1 doesn't name the format.")
    raise Fault(f"line {number} is not a whole record: it was changed, or the file is cut short.")
