"""Reads the demo's two data files."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any


def shop_files() -> dict[str, str]:
    return _read("shop.toml")


def backlog() -> dict[str, dict[str, Any]]:
    return _read("backlog.toml")


def write_files(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("workseal.demo").joinpath(name).read_text(encoding="utf-8"))
