"""What of this machine a check may see: system folders, toolchains, and a few settings.

Everything is hidden unless it is named here.
"""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store")

# In the home folder. Each holds programs and no credential, unlike all of `.cargo` or `.local`.
_TOOLCHAINS = """.pyenv .rbenv .nvm .volta .asdf .rustup .cargo/bin .sdkman/candidates .bun/bin
    .deno/bin .local/bin .local/lib .local/pipx .local/share/pipx .local/share/mise
    .local/share/uv/python .local/share/uv/tools .tool-versions sdk"""

# What is shown of a folder whose `bin` is on the PATH. Its other files may be anything.
_PARTS = """bin sbin lib lib32 lib64 libexec include share pyvenv.cfg Cellar opt ssl/cert.pem
    ssl/cacert.pem"""
# More parts to show, by a file that marks the installation: Go's, and then Java's.
_MORE_PARTS = {"pkg/tool": "pkg src go.env VERSION", "lib/modules": "conf jmods release"}

# These say which registry to install from. A check gets copies that have no credentials.
HOME_SETTINGS = (
    ".config/pip/pip.conf",
    ".pip/pip.conf",
    ".config/uv/uv.toml",
    ".npmrc",
    ".config/go/env",
    ".cargo/config.toml",
)
SYSTEM_SETTINGS = ("/etc/pip.conf", "/etc/uv/uv.toml", "/etc/npmrc", "/usr/etc/npmrc")
SETTINGS_FOLDER = "/etc"
_SYSTEM_SECRETS = ("/etc/environment", "/etc/gitconfig", "/etc/apt", "/etc/maven/settings.xml")

_CERTIFICATES = """SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT
    NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO CARGO_HTTP_CAINFO"""
_VARIABLES = re.compile(
    "LANG|LANGUAGE|LC_[A-Z]+|TZ|USER|LOGNAME|JAVA_HOME|GOROOT|PYENV_ROOT|PYENV_VERSION|RUSTUP_HOME"
    "|RUSTUP_TOOLCHAIN|GOPROXY|GOSUMDB|GONOSUMDB|GOTOOLCHAIN|PIP_(EXTRA_)?INDEX_URL|UV_INDEX_URL"
    f"|UV_DEFAULT_INDEX|(?i:npm_config_registry|(https?|no)_proxy)|{'|'.join(_CERTIFICATES.split())}"
)
_USER_IN_URL = re.compile(r"(?<=://)[^/\s]*@")
_SECRET_LINE = re.compile(r"(?im)^(\s*[#;].*|[^=\n]*(auth|token|passw|secret|key|cred|user).*)$")


def variables() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if _VARIABLES.fullmatch(name)}
    path = os.pathsep.join(map(str, _search_path()))
    cleaned = {name: _USER_IN_URL.sub("", value) for name, value in kept.items()}
    return cleaned | {"PATH": path, "HOME": str(Path.home()), "CI": "true", "TERM": "dumb"}


def without_credentials(settings: Path) -> str | None:
    """Return a settings file's text without its secrets and comments, or None if there is none."""
    try:
        text = settings.read_text(errors="replace")
    except OSError:
        return None
    return _SECRET_LINE.sub("", _USER_IN_URL.sub("", text))


def toolchains(worktrees: list[Path], more: Iterable[Path] = ()) -> list[Path]:
    """List what must be readable, besides the system's folders, for programs on the PATH to run."""
    home = Path.home()
    found = [home / name for name in _TOOLCHAINS.split()]
    found += [Path("/etc/resolv.conf").resolve(), *more]
    prefixes = [Path(sys.prefix), Path(sys.base_prefix)]
    named = (*_CERTIFICATES.split(), "JAVA_HOME", "GOROOT", "PYENV_ROOT", "RUSTUP_HOME")
    found += [Path(os.environ[name]) for name in named if os.environ.get(name)]
    for folder in _search_path():
        prefix = folder.parent
        if (prefix / "pyvenv.cfg").exists():
            prefixes += [prefix, (folder / "python").resolve().parent.parent]
        elif not any(folder.is_relative_to(worktree) for worktree in worktrees):
            found.append(folder)
            if folder.name == "bin" and (prefix / "lib").is_dir() and prefix != home / ".local":
                prefixes.append(prefix)
    found += [part for each in prefixes if _is_narrow(each, worktrees) for part in _parts(each)]
    usable = {path for path in found if path.is_absolute() and os.access(path, os.R_OK)}
    usable |= {path.resolve() for path in usable}
    kept: list[Path] = []
    for path in sorted(usable):
        is_covered = any(path.is_relative_to(outer) for outer in (*map(Path, SYSTEM), *kept))
        is_in_worktree = any(path.is_relative_to(worktree) for worktree in worktrees)
        if _is_narrow(path, worktrees) and (is_in_worktree or not is_covered):
            kept.append(path)
    return kept


def system_secrets() -> Iterator[Path]:
    """Yield what in /etc is not for everyone. A checker that runs as root could read it."""
    yield from (Path(name) for name in _SYSTEM_SECRETS)
    for folder, folders, files in os.walk(SETTINGS_FOLDER):
        for name in (*folders, *files):
            with suppress(OSError):
                if not (path := Path(folder, name)).lstat().st_mode & stat.S_IROTH:
                    yield path
                    if name in folders:
                        folders.remove(name)


def _parts(prefix: Path) -> list[Path]:
    more = [names for sign, names in _MORE_PARTS.items() if os.access(prefix / sign, os.R_OK)]
    return [prefix / name for name in " ".join([_PARTS, *more]).split()]


def _search_path() -> list[Path]:
    """A relative entry is dropped, since it would let a commit supply any program."""
    entries = dict.fromkeys(Path(os.path.normpath(entry)) for entry in os.get_exec_path())
    return [entry for entry in entries if entry.is_absolute()]


def _is_narrow(path: Path, worktrees: list[Path]) -> bool:
    """Whether showing a folder leaves the home, the temporary files and each project hidden."""
    wide = (Path.home(), Path("/tmp"), Path("/var/tmp"), Path("/run"), *worktrees)
    return not any(each.resolve().is_relative_to(path.resolve()) for each in wide)
