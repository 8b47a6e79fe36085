"""A client's JSON settings, which belong to its user: read strictly, and replaced in one step."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from workseal.cli.output import Failure
from workseal.cli.texts import read_text
from workseal.client.wire import Json

_UNTOUCHED = "Nothing was changed. Mend it, or leave out --write and copy the settings by hand."


def read_settings(path: Path) -> Json:
    if not os.path.exists(path):  # noqa: PTH110 - Unlike Path's, it never raises.
        return {}
    if not path.is_file():
        raise malformed(path, "it is not a file")
    try:
        text = read_text(str(path), may_be_empty=True)
        settings = json.loads(text.strip() or "{}", object_pairs_hook=_distinct)
        json.dumps(settings, allow_nan=False, ensure_ascii=False).encode()  # It can be saved.
    except (ValueError, RecursionError) as error:
        raise malformed(path, f"it is not plain JSON ({error})") from None
    if not isinstance(settings, dict):
        raise malformed(path, "it is not a JSON object")
    return settings


def malformed(path: Path, why: str) -> Failure:
    return Failure(f"{path} can't be used: {why}.", _UNTOUCHED)


def write_settings(path: Path, settings: Json) -> None:
    """A link stays a link, and a file keeps its permissions."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    try:
        target.parent.mkdir(exist_ok=True)
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        draft.write_text(json.dumps(settings, indent=2, ensure_ascii=False) + "\n", "utf-8")
        draft.replace(target)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        raise Failure(f"{path} can't be written: {error.strerror}.") from None


def _distinct(pairs: list[tuple[str, Any]]) -> Json:
    """Writing back an object with a repeated key would lose one of its values."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return found
