"""The table `[run]` of `workseal.toml`."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from workseal.client import SetupError
from workseal.client.projects import FILE, Project

MOST_WORKERS = 64
PERSON = "person"


def _as_name(value: Any) -> Any:
    """Read "Claude Code" and "claude" as "claude-code"."""
    if not isinstance(value, str):
        return value
    name = re.sub(r"[\s_]+", "-", value.strip().lower())
    return "claude-code" if name == "claude" else name


_Text = Annotated[str, Field(pattern=r"^[^\x00]*[^\s\x00][^\x00]*$")]
_Words = Annotated[list[Annotated[str, Field(pattern=r"^[^\x00]*$")]], Field(min_length=1)]
_Number = Annotated[float, Field(gt=0, le=10**9, allow_inf_nan=False)]
_Minutes = Annotated[float, Field(gt=0, le=1_440)]
_Names = Annotated[list[_Text], Field(min_length=1, max_length=MOST_WORKERS)]
Program = Literal["claude-code", "codex"] | _Words

_PROGRAMS = '"claude-code", "codex", or a command such as ["my-agent", "--flag"]'
_TEXT, _MINUTES = "a text in quotes", "a number of minutes, over 0 and at most 1,440"


def _key(default: Any, must_be: str) -> Any:
    return Field(default, description=must_be)


class RunSettings(BaseModel):
    """docs/runner.md explains each. A description here ends the sentence "It must be ..."."""

    model_config = ConfigDict(strict=True, frozen=True, extra="forbid", protected_namespaces=())

    workers: Annotated[int, Field(ge=1, le=MOST_WORKERS)] | _Names = _key(
        3, f"a number from 1 to {MOST_WORKERS}, or a list of registered workers' names"
    )
    agent: Annotated[Program | None, BeforeValidator(_as_name)] = _key(None, _PROGRAMS)
    model: _Text | None = _key(None, _TEXT)
    playbook: _Text | None = _key(None, _TEXT)
    worker_mode: Annotated[Literal["ephemeral", "persistent"], BeforeValidator(_as_name)] = _key(
        "ephemeral", '"ephemeral" or "persistent"'
    )
    reviewer: Annotated[Program | Literal["person"] | None, BeforeValidator(_as_name)] = _key(
        None, f'"{PERSON}", {_PROGRAMS}'
    )
    reviewer_model: _Text | None = _key(None, _TEXT)
    reviewer_playbook: _Text | None = _key(None, _TEXT)
    setup: _Text | None = _key(None, "a line for the shell, in quotes")
    variables: list[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")]] = _key(
        [], 'a list of variables\' names, such as ["GEMINI_API_KEY"]'
    )
    readable: list[_Text] = _key([], 'a list of paths, such as ["~/tools"]')
    attempts: Annotated[int, Field(ge=1, le=100)] = _key(3, "a whole number from 1 to 100")
    minutes: _Minutes = _key(30, _MINUTES)
    silent_minutes: _Minutes = _key(15, _MINUTES)
    budget_usd: _Number = _key(20, "a number of dollars over 0, with no sign or quotes")
    budget_tokens: Annotated[int, Field(gt=0, le=10**15)] | None = _key(
        None, "a whole number over 0"
    )
    backoff_seconds: Annotated[float, Field(ge=0, le=3_600)] = _key(10, "a number from 0 to 3,600")
    claim_seconds: Annotated[int, Field(ge=5, le=86_400)] = _key(
        300, "a whole number from 5 to 86,400"
    )
    notify: _Words | None = _key(None, 'a command, such as ["notify-send"]')

    @classmethod
    def of(cls, project: Project) -> Self:
        given = {key.lower().replace("-", "_"): value for key, value in project.run.items()}
        try:
            if len(given) == len(project.run):
                return cls.model_validate(given)
            problem = "has a key twice, spelt in different ways"
        except ValidationError as error:
            key = str(error.errors()[0]["loc"][0])
            if field := cls.model_fields.get(key):
                problem = f"has a wrong `{key}`. It must be {field.description}"
            else:
                problem = (
                    f"has the unknown key {key[:60]!r}. It takes {', '.join(cls.model_fields)}"
                )
        raise SetupError(f"[run] in {project.root / FILE} {problem}.")

    @property
    def slots(self) -> int:
        """How many agents may run at once."""
        return self.workers if isinstance(self.workers, int) else len(set(self.workers))

    def backoff(self, failures: int, longest: float = 300) -> float:
        """The seconds to wait after so many failures in a row."""
        return float(min(self.backoff_seconds * 2 ** min(failures - 1, 30), longest))
