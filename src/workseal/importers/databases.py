"""A SQLite file's tables as records.

SQLite writes beside a database even to read it, if it has a write-ahead log. So a copy is opened,
with that log, and the original is only ever read as bytes.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

from workseal.importers.errors import UnreadableFile
from workseal.importers.files import File
from workseal.importers.records import Record

# These files hold the newest commits, and what undoes a half-written one.
_COMPANIONS = ("-wal", "-journal")
# Not views or virtual tables: reading those would run whatever the file's author wrote.
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"


def is_sqlite(file: File) -> bool:
    return file.data.startswith(b"SQLite format 3\0")


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.tables: list[str] = [name for (name,) in connection.execute(_TABLES)]

    def rows(self, table: str) -> Iterator[Record]:
        """Yield a table's rows in the order written. A table that isn't there has none."""
        if table not in self.tables:
            return
        name, place = '"' + table.replace('"', '""') + '"', "at its start"
        try:
            cursor = self._connection.execute(f"SELECT rowid, * FROM {name} ORDER BY rowid")
            columns = [column for column, *_ in cursor.description[1:]]
            for number, *values in cursor:
                fields = dict(zip(columns, map(_plain, values), strict=True))
                yield Record(f"{table} row {number}", fields)
                place = f"after row {number}"
            # Some damage loses rows without an error.
            [(verdict,), *_] = self._connection.execute(f"PRAGMA quick_check({name})")
        except sqlite3.Error as error:
            raise UnreadableFile(f"the table {table} is damaged {place} ({error})") from None
        if verdict != "ok":
            raise UnreadableFile(f"the table {table} is damaged ({verdict.splitlines()[-1]})")


@contextmanager
def opened(file: File) -> Iterator[Database]:
    with TemporaryDirectory() as folder:
        for suffix, data in _snapshot(file).items():
            Path(folder, f"copy{suffix}").write_bytes(data)
        with closing(sqlite3.connect(Path(folder, "copy"))) as connection:
            # Bad bytes become surrogates, so that only their own record fails its checks.
            connection.text_factory = lambda data: data.decode(errors="surrogateescape")
            try:
                connection.executescript(
                    "PRAGMA query_only = ON; PRAGMA trusted_schema = OFF;"
                    " PRAGMA ignore_check_constraints = ON"
                )
                database = Database(connection)
            except (sqlite3.Error, UnicodeDecodeError) as error:
                raise UnreadableFile(f"it is a damaged SQLite database ({error})") from None
            yield database


def _snapshot(file: File) -> dict[str, bytes]:
    """Return the database's files by suffix. Refuse if any changed while they were read."""
    companions = _companions(file.path)
    if companions and (File.read(file.path) != file or _companions(file.path) != companions):
        raise UnreadableFile("it changed while it was read; stop the program that writes to it")
    return {"": file.data, **companions}


def _companions(path: Path) -> dict[str, bytes]:
    beside = {suffix: Path(f"{path.resolve()}{suffix}") for suffix in _COMPANIONS}
    return {
        suffix: File.read(companion, f"its {suffix} file").data
        for suffix, companion in beside.items()
        if companion.is_file()
    }


def _plain(value: object) -> object:
    """Turn a blob into text. One of 16 bytes is a UUID."""
    if not isinstance(value, bytes):
        return value
    return str(UUID(bytes=value)) if len(value) == 16 else value.decode(errors="surrogateescape")
