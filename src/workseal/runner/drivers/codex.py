"""Codex, as `codex exec --json`."""

import os
import re
import tomllib
from contextlib import suppress
from itertools import islice
from pathlib import Path

from workseal.client import SetupError
from workseal.client.wire import Json
from workseal.repository.untrusted_files import open_untrusted
from workseal.runner.drivers import base
from workseal.runner.drivers.base import Invocation, Request, Trouble, Usage, count
from workseal.text.toml_lines import assignment

_VARIABLES = "CODEX_API_KEY|OPENAI_(API_KEY|BASE_URL|ORGANIZATION|PROJECT)"
# Of the person's settings, those that choose the model and say how to reach it. The rest may hold
# other programs' secrets.
_KEPT = re.compile(r"model(_(?!instructions|catalog)\w+)?|\w+_base_url|service_tier|analytics|otel")
_TAIL_BYTES = 2**20
_LIMITED = re.compile(r"(?i)\b429\b|rate limit|usage limit")
_UNANSWERED = re.compile(r"(?i)status:? 5\d\d|high demand|disconnected|error sending|connection")
_REFUSED = re.compile(r"(?i)\b40[13]\b|environment variable|log ?in|sign in|quota")
_HEADERS = "env_http_headers"


class Codex(base.Driver):
    provider, title, reports_cost = "codex", "Codex", False

    def __init__(self) -> None:
        self._program = base.find_program("codex", "Install Codex, or change `[run]`.")
        self.readable = base.files_of(self._program)
        self._own = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
        self._settings = self._persons_settings()

    def invocation(self, request: Request) -> Invocation:
        server = request.mcp_server | {"default_tools_approval_mode": "approve", "required": True}
        settings = self._settings | {
            "approval_policy": "never",
            "check_for_update_on_startup": False,
            "mcp_servers": {"workseal": server | {"startup_timeout_sec": 60}},
            # So it loads none of the project's settings, hooks or servers.
            "projects": {str(request.checkout): {"trust_level": "untrusted"}},
            "allow_login_shell": False,  # That would reset the PATH.
        }
        # Its own sandbox forbids commits, and ours is around it.
        arguments = [str(self._program), "exec", "--json", "--sandbox", "danger-full-access"]
        arguments += [f"--model={request.model}"] if request.model else []
        variables = base.variables_matching("|".join([_VARIABLES, *self._providers_variables()]))
        return Invocation(
            [*arguments, "-"],
            variables | {"CODEX_HOME": str(request.private / "codex")},
            files={"codex/config.toml": "\n".join(assignment(*pair) for pair in settings.items())},
            logins={"codex/auth.json": self._own / "auth.json"},
        )

    def stream(self) -> base.Stream:
        return CodexStream()

    def _persons_settings(self) -> Json:
        path = self._own / "config.toml"
        try:
            found = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, RecursionError) as error:
            raise SetupError(f"Codex's settings in {path} can't be read: {error}.") from None
        kept = {key: value for key, value in found.items() if _KEPT.fullmatch(key)}
        providers = kept.pop("model_providers", {})
        if isinstance(providers, dict) and (name := str(kept.get("model_provider"))) in providers:
            provider = providers[name]
            if not (isinstance(provider, dict) and isinstance(provider.get(_HEADERS, {}), dict)):
                raise SetupError(
                    f"Codex's settings in {path} can't be read: model_providers.{name} must be a"
                    f" table, and so must its {_HEADERS}."
                )
            kept["model_providers"] = {name: provider}
        return kept

    def _providers_variables(self) -> list[str]:
        names = []
        for provider in self._settings.get("model_providers", {}).values():
            names += [provider.get("env_key"), *provider.get(_HEADERS, {}).values()]
        return [re.escape(name) for name in names if isinstance(name, str)]


class CodexStream(base.EventStream):
    def __init__(self) -> None:
        super().__init__()
        self._is_complete = self._has_answered = False
        self._error = ""  # Until the model next answers.

    def read_event(self, event: Json) -> bool:
        match event["type"]:
            case "turn.completed":
                self._is_complete, self._error = True, ""
                self._read_usage(event["usage"])
            case "turn.failed":
                self._error = str(event["error"]["message"])
            case "error":
                self._error = str(event["message"])
            case "item.started" | "item.completed" if event["item"]["type"] != "error":
                self._has_answered, self._error = True, ""
                if event["item"]["type"] == "agent_message":
                    self.last_words = str(event["item"]["text"])
            case other:
                return bool(other.startswith(("thread.", "turn.", "item.")))
        return True

    def look_in(self, private: Path) -> None:
        """Read the tokens so far from its session files. Its events give them only at the end."""
        with suppress(OSError, AttributeError, KeyError, TypeError):
            for path in islice(private.glob("codex/sessions/*/*/*/*.jsonl"), 100):
                with open_untrusted(path) as file:
                    file.seek(max(0, file.seek(0, 2) - _TAIL_BYTES))
                    lines = file.read(_TAIL_BYTES).splitlines()
                for line in (each for each in lines if b'"total_token_usage"' in each):
                    if found := base.json_object(line):
                        self._read_usage(found["payload"]["info"]["total_token_usage"])

    def _read_usage(self, usage: Json) -> None:
        total = Usage(count(usage, "input_tokens"), count(usage, "output_tokens"))
        self.usage = self.usage.at_least(total)

    def trouble(self, status: int | None) -> Trouble | None:
        if status == 0 and self._is_complete:
            return None
        if _LIMITED.search(self._error):
            return Trouble("RATE_LIMITED", "has met a rate limit", self._error)
        if _REFUSED.search(self._error):
            why = "is not logged in, or its key was refused. Run `codex login`, or set its key"
            return Trouble("UNUSABLE", why, self._error)
        if _UNANSWERED.search(self._error):
            return Trouble("RATE_LIMITED", "gets no answer from its provider", self._error)
        if not self.has_events:
            return self.nonsense()
        said = self._error or self.other_words
        if not self._has_answered:
            return Trouble("UNUSABLE", "ended before its model had answered", said)
        return None if status is None else Trouble("FAILED", "ended with an error", said)
