"""Runs the git program so that it starts no other: no hook, monitor or maintenance job."""

import os
import re
import subprocess
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from workseal.repository.errors import RepositoryError

_TIMEOUT_SECONDS = 1800  # Only a remote that hangs takes so long.
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "submodule.recurse": "false",
}
_VARIABLES = {
    "GIT_NO_REPLACE_OBJECTS": "1",  # Replacements and grafts make a hash mean something else.
    "GIT_GRAFT_FILE": f"{os.devnull}/none",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
}
# Of git's own variables, these say how to reach a remote and where the user's settings are. The
# rest could point git at another repository, as they do when Workseal is run from a hook.
_KEPT = re.compile("GIT_(SSH|SSL|ASKPASS|PROXY|HTTP|CONFIG_|EXEC_PATH|CEILING|ALLOW_PROTOCOL)")
_NO_CONFIGURATION = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "0",
    "GIT_CONFIG_PARAMETERS": "",
    "GIT_ATTR_NOSYSTEM": "1",
    "XDG_CONFIG_HOME": os.devnull,
}


def fields(output: bytes) -> list[str]:
    """Split what git prints under -z. A name that isn't UTF-8 survives, as Python's paths do."""
    return [os.fsdecode(each) for each in output.split(b"\0")[:-1]]


def printable(name: str) -> str:
    """Spell out the bytes of a file's name that aren't UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")


def named(names: Sequence[str]) -> str:
    """List a few names in a sentence."""
    shown = ", ".join(printable(name)[:150] for name in names[:4])
    return f"{shown} and {len(names) - 4:,} more" if len(names) > 4 else shown


@dataclass(frozen=True)
class Git:
    folder: Path
    variables: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def unconfigured(cls, folder: Path) -> "Git":
        """For a repository of our own. With no settings, `.gitattributes` can start no program."""
        return cls(folder, _NO_CONFIGURATION)

    def having(self, **variables: str) -> "Git":
        return replace(self, variables={**self.variables, **variables})

    def without_filters(self) -> "Git":
        """Turn off the user's filters, since a commit's `.gitattributes` chooses among them."""
        listed = self.run("config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1))
        drivers = {key.rpartition(".")[0] for key in fields(listed.stdout)}
        off = {"clean": "", "smudge": "", "process": "", "required": "false"}
        settings = {f"{driver}.{key}": value for driver in drivers for key, value in off.items()}
        return replace(self, settings={**self.settings, **settings})

    def text(self, *arguments: str, stdin: bytes = b"") -> str:
        return os.fsdecode(self.run(*arguments, stdin=stdin).stdout).removesuffix("\n")

    def maybe(self, *arguments: str) -> str | None:
        """Return what git prints, or None if it fails."""
        done = self.run(*arguments, ok=range(256))
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        stdout: BinaryIO | int = subprocess.PIPE,
        ok: Collection[int] = (0,),
    ) -> subprocess.CompletedProcess[bytes]:
        command, variables = self._command(arguments)
        try:
            done = subprocess.run(
                command,
                env=variables,
                input=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
                timeout=_TIMEOUT_SECONDS,
            )
        except FileNotFoundError:
            raise RepositoryError("git is not on the PATH. Install git 2.38 or later.") from None
        except subprocess.TimeoutExpired:
            raise RepositoryError(f"git {arguments[0]} did not finish.") from None
        except ValueError:
            raise RepositoryError("git can't be given a name with a NUL in it.") from None
        if done.returncode not in ok:
            said = " ".join(done.stderr.decode(errors="backslashreplace").split())[:600]
            raise RepositoryError(f"git {arguments[0]} failed: {said}")
        return done

    def save(self, file: Path, *arguments: str, stdin: bytes) -> None:
        """Write what git prints to a file, since it may be too large for memory."""
        with file.open("xb") as opened:
            self.run(*arguments, stdin=stdin, stdout=opened)

    def start_of(self, *arguments: str, size: int) -> bytes:
        """Return no more than the first `size` bytes that git prints."""
        command, variables = self._command(arguments)
        with subprocess.Popen(
            command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            assert process.stdout
            start: bytes = process.stdout.read(size)
            if len(start) == size:
                process.kill()
            elif process.wait():
                raise RepositoryError(f"git {arguments[0]} failed.")
        return start

    def _command(self, arguments: tuple[str, ...]) -> tuple[list[str], dict[str, str]]:
        variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or _KEPT.match(name)
        }
        variables |= _VARIABLES | dict(self.variables)
        options = []
        # Not `-c`, which can't give a key that has `=` in it, as a filter's name may.
        for number, (key, value) in enumerate((_SETTINGS | dict(self.settings)).items()):
            variables[f"WORKSEAL_GIT_{number}"] = value
            options.append(f"--config-env={key}=WORKSEAL_GIT_{number}")
        return ["git", "-C", str(self.folder), *options, *arguments], variables
