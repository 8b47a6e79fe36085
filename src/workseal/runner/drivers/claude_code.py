"""Claude Code, as `claude -p` with its `stream-json` events."""

import json
import os
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from workseal.client.wire import Json
from workseal.runner.drivers import base
from workseal.runner.drivers.base import Invocation, Request, Trouble, Usage, count

_VARIABLES = (
    "ANTHROPIC_.+|CLAUDE_CODE_(OAUTH_TOKEN|USE_.+|DISABLE_.+|MAX_.+|SUBAGENT_MODEL)"
    "|DISABLE_(TELEMETRY|ERROR_REPORTING)|API_TIMEOUT_MS"
)
# Nobody is there to ask, so it may use these and no others.
_TOOLS = (
    "Bash,Read,Write,Edit,NotebookEdit,Glob,Grep,Task,Agent,TodoWrite,Skill,WebFetch,WebSearch,"
    "mcp__workseal"
)
_INPUT = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_MODEL_INPUT = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
_LOG_IN = "is not logged in, or its key was refused. Run `claude setup-token`, or set its key"
_MOST_MESSAGES = 100_000


class ClaudeCode(base.Driver):
    provider, title, reports_cost = "claude-code", "Claude Code", True

    def __init__(self) -> None:
        self._program = base.find_program("claude", "Install Claude Code, or change `[run]`.")
        self.readable = base.files_of(self._program)
        self._own = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")

    def invocation(self, request: Request) -> Invocation:
        persons = self._persons_settings()
        arguments = [str(self._program), "-p", "--output-format", "stream-json", "--verbose"]
        arguments += ["--permission-mode", "dontAsk", "--allowedTools", _TOOLS]
        arguments += ["--strict-mcp-config", "--mcp-config", str(request.private / "mcp.json")]
        arguments += ["--setting-sources", "user" if request.is_review else "user,project"]
        arguments += ["--no-session-persistence", "--max-budget-usd", f"{request.budget_usd:.4f}"]
        arguments += [f"--model={request.model}"] if request.model else []
        variables = base.variables_matching(_VARIABLES) | persons.pop("env")
        variables |= {"CLAUDE_CONFIG_DIR": str(request.private / "claude")}
        return Invocation(
            arguments,
            variables | {"DISABLE_AUTOUPDATER": "1"},
            files={"claude/settings.json": json.dumps(persons)},
            logins={"claude/.credentials.json": self._own / ".credentials.json"},
        )

    def stream(self) -> base.Stream:
        return ClaudeStream()

    def _persons_settings(self) -> Json:
        """Only the model, and how to reach it. The rest may hold other programs' secrets."""
        with suppress(OSError, ValueError, RecursionError, AttributeError):
            found = json.loads((self._own / "settings.json").read_bytes())
            variables = found.get("env", {}).items()
            kept = {name: str(v) for name, v in variables if re.fullmatch(_VARIABLES, name)}
            return {"env": kept} | ({"model": found["model"]} if "model" in found else {})
        return {"env": {}}


class ClaudeStream(base.EventStream):
    def __init__(self) -> None:
        super().__init__()
        self._messages: set[str] = set()
        self._streamed = Usage()
        self._result: Json | None = None
        self._api_trouble: Trouble | None = None  # Until the model next answers.
        self._resets_at: datetime | None = None

    def read_event(self, event: Json) -> bool:
        match event["type"], event.get("subtype"):
            case "system", "init":
                self.model = str(event["model"])
            case "system", "api_retry":
                self._api_trouble = _api_trouble(event.get("error"), event.get("error_status"), "")
                self.is_hopeless = self._api_trouble.why == _LOG_IN and event["attempt"] >= 3
            case "assistant", _:
                self._read_message(event)
            case "rate_limit_event", _:
                limit = event["rate_limit_info"]
                if limit["status"] == "rejected":
                    self._resets_at = datetime.fromtimestamp(limit["resetsAt"], UTC)
            case "result", _:
                self._read_result(event)
            case _:
                return event["type"] in ("system", "user")
        return True

    def _read_message(self, event: Json) -> None:
        message = event["message"]
        text = " ".join(part["text"] for part in message["content"] if part["type"] == "text")
        if event.get("error"):
            self._api_trouble = _api_trouble(event["error"], event.get("api_error_status"), text)
            return
        self._api_trouble, self.last_words = None, text or self.last_words
        # Each part of a message comes as an event of its own, and repeats the message's usage.
        if message["id"] not in self._messages and len(self._messages) < _MOST_MESSAGES:
            self._messages.add(message["id"])
            self._streamed = Usage(
                self._streamed.input_tokens + count(message["usage"], *_INPUT),
                self._streamed.output_tokens + count(message["usage"], "output_tokens"),
            )
            self.usage = self.usage.at_least(self._streamed)

    def _read_result(self, event: Json) -> None:
        self._result = event
        models = event.get("modelUsage", {}).values()  # Unlike `usage`, it has the sub-agents'.
        total = Usage(
            sum(count(each, *_MODEL_INPUT) for each in models),
            sum(count(each, "outputTokens") for each in models),
            base.dollars(event.get("total_cost_usd")),
        )
        self.usage = self.usage.at_least(total)

    def trouble(self, status: int | None) -> Trouble | None:
        result = self._result or {}
        if status == 0 and result and not result.get("is_error"):
            return None
        if result.get("subtype") == "error_max_budget_usd":
            return Trouble("OVER_BUDGET", "reached its share of the budget")
        if found := self._api_trouble:
            return Trouble(found.outcome, found.why, found.said, self._resets_at)
        if not self.has_events:
            return self.nonsense()
        said = str(result.get("result") or result.get("errors") or self.other_words)
        if not self._messages:
            return Trouble("UNUSABLE", "ended before its model had answered", said)
        return None if status is None else Trouble("FAILED", "ended with an error", said)


def _api_trouble(error: object, status: object, said: str) -> Trouble:
    if error == "authentication_failed" or status in (401, 403):
        return Trouble("UNUSABLE", _LOG_IN, said)
    if error == "billing_error":
        return Trouble("UNUSABLE", "has no credit left", said)
    if error == "rate_limit" or status == 429:
        return Trouble("RATE_LIMITED", "has met a rate limit", said)
    if status == 404:
        return Trouble("UNUSABLE", "can't use that model", said)
    if status in (400, 413) or error in ("invalid_request", "max_output_tokens"):
        return Trouble("FAILED", "had a request refused", said)
    return Trouble("RATE_LIMITED", "gets no answer from its provider", said)
