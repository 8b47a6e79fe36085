"""Reads a test runner's settings, leaving out the few that can't change what a test demands."""

import json
import re
import tomllib
from configparser import ConfigParser
from configparser import Error as IniError
from contextlib import suppress
from typing import Any

from workseal.repository.paths import Patterns

# pytest takes its settings from the first of these that has any, and ignores the others.
_PYTEST = "pytest.toml .pytest.toml pytest.ini .pytest.ini pyproject.toml tox.ini setup.cfg"
PYTEST_FILES = Patterns(_PYTEST.split())
_PARSED_FILES = Patterns(["setup.py", "package.json", "Cargo.toml", "vite.config.*"])
_WHOLE = """noxfile.py tox.toml .coveragerc .coveragerc.toml jest.config.* jest.setup.* setupTests.*
    vitest.config.* vitest.workspace.* vitest.projects.* vitest.setup.* .mocharc* mocha.opts
    ava.config.* karma.conf.* playwright.config.* cypress.config.* jasmine.json .taprc .nycrc*
    nyc.config.* .c8rc* .rspec .simplecov phpunit.xml* junit-platform.properties testng.xml
    *.runsettings .config/nextest.toml"""
_WHOLE_FILES = Patterns(_WHOLE.split())

_HARMLESS_KEY = re.compile(
    r"pytest\.(markers|minversion|console_output_style|log_cli|log_(cli_|file_)?(date_)?format)"
    r"|(jest|mocha|ava)\.(verbose|displayName|color)|(tox|testenv).*\.(deps|description)"
    r"|hatch\..*\.(extra-)?dependencies"
)
_HARMLESS_OPTION = re.compile(
    r"-[qv]+|-r[a-zA-Z]+|--(verbose|quiet|showlocals|no-header|strict-markers|strict-config)"
    r"|--(tb|color|durations)=\w+"
)
_RUNNERS_IN_PACKAGE = ("jest", "mocha", "ava", "tap", "jasmine", "vitest", "c8", "nyc")
_LINTERS = re.compile(r"flake8|pycodestyle|pep8|pydocstyle|isort|mypy.*")


def may_hold_settings(path: str) -> bool:
    return any(path in each for each in (PYTEST_FILES, _PARSED_FILES, _WHOLE_FILES))


def changed_settings(path: str, old: str | None, new: str | None) -> list[str]:
    """Name the settings that differ and are not known to be harmless, as in `pytest.addopts`."""
    before, after = (
        {} if text is None else _that_matter(_settings(path, text)) for text in (old, new)
    )
    return sorted(key for key in before | after if before.get(key) != after.get(key))


def configures_pytest(path: str, text: str) -> bool:
    """Whether pytest would take its settings from this one of `PYTEST_FILES`."""
    return "pytest." in path.rpartition("/")[2] or "pytest" in _settings(path, text)


def _settings(path: str, text: str) -> dict[str, Any]:
    """Return what a file says about running tests. If it can't be parsed, that is all of it."""
    name = path.rpartition("/")[2]
    with suppress(ValueError, AttributeError, TypeError, RecursionError, IniError):
        match name:
            case "pyproject.toml":
                return _of_pyproject(tomllib.loads(text))
            case "pytest.toml" | ".pytest.toml":
                return tomllib.loads(text)
            case "pytest.ini" | ".pytest.ini" | "tox.ini":
                return {key: part for key, part in _ini(text) if not _LINTERS.fullmatch(key)}
            case "setup.cfg":
                sections = ((key.removeprefix("tool:"), part) for key, part in _ini(text))
                return {
                    key: part
                    for key, part in sections
                    if re.match("pytest|coverage:|tox:|testenv", key) or "pytest11" in str(part)
                }
            case "package.json":
                return _of_package(json.loads(text))
            case "Cargo.toml":
                return _of_cargo(tomllib.loads(text))
            case "setup.py":
                return {"pytest11": re.findall(r"(?s)pytest11.*?[\]}]", text)}
    if name.startswith("vite.config.") and not re.search(r"\b(vi)?test\b", text):
        return {}
    return {"the file": [text]}  # Even an empty one can be read in place of another.


def _of_pyproject(settings: dict[str, Any]) -> dict[str, Any]:
    tools = settings.get("tool", {})
    found = {key: tools[key] for key in ("coverage", "tox", "poe", "taskipy") if key in tools}
    if "pytest" in tools:
        own = dict(tools["pytest"])
        found["pytest"] = own.pop("ini_options", {}) | own
    return found | {
        "hatch": tools.get("hatch", {}).get("envs"),
        "pdm": tools.get("pdm", {}).get("scripts"),
        "pytest11": {key: value for key, value in _flat(settings).items() if "pytest11" in key},
    }


def _of_package(settings: dict[str, Any]) -> dict[str, Any]:
    scripts = settings.get("scripts", {})
    tests = {name: scripts[name] for name in scripts if re.match(r"(pre|post)?test\b", name)}
    return {key: settings.get(key) for key in _RUNNERS_IN_PACKAGE} | {"scripts": tests}


def _of_cargo(settings: dict[str, Any]) -> dict[str, Any]:
    library, profiles = settings.get("lib", {}), settings.get("profile", {})
    return {
        "test": [target for target in settings.get("test", []) if set(target) - {"name", "path"}],
        "lib": {key: library.get(key) for key in ("test", "doctest", "harness")},
        "profile": {key: profiles.get(key) for key in ("test", "dev")},
    }


def _ini(text: str) -> list[tuple[str, dict[str, str]]]:
    # pytest and Python's parser read such lines differently, so the whole file must count.
    if re.search(r"(?m)^[ \t]+(\[|addopts\b)|[\r\f\v\x1c-\x1e\x85\u2028\u2029](?!\n)", text):
        raise ValueError
    parser = ConfigParser(interpolation=None, default_section="")
    parser.read_string(text)
    return [(name, dict(parser[name])) for name in parser.sections()]


def _that_matter(settings: dict[str, Any]) -> dict[str, Any]:
    found = {key: v for key, v in _flat(settings).items() if not _HARMLESS_KEY.fullmatch(key)}
    options = found.get("pytest.addopts", "")
    words = options if isinstance(options, list) else str(options).split()
    found["pytest.addopts"] = [word for word in words if not _HARMLESS_OPTION.fullmatch(str(word))]
    return {key: value for key, value in found.items() if value not in (None, [], "")}


def _flat(settings: dict[str, Any]) -> dict[str, Any]:
    """Turn nested tables into dotted keys. A key with a dot of its own is quoted."""
    found, tables = {}, [("", settings)]
    while tables:
        prefix, table = tables.pop()
        for key, value in table.items():
            dotted = prefix + (repr(key) if "." in key else key)
            if isinstance(value, dict):
                tables.append((f"{dotted}.", value))
            else:
                found[dotted] = value
    return found
