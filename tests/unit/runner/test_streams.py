"""Reading what agents' programs print, which may be cut anywhere, or be nonsense."""

import json
import random
from datetime import UTC, datetime

import pytest

from workseal.runner import logs
from workseal.runner.drivers.base import Usage
from workseal.runner.drivers.claude_code import ClaudeStream
from workseal.runner.drivers.codex import CodexStream
from workseal.runner.drivers.command import CommandStream

INIT = {"type": "system", "subtype": "init", "model": "big"}
STARTED = {"type": "thread.started"}


def message(id, **usage):
    return {"type": "assistant", "message": {"id": id, "content": [], "usage": usage}}


def result(**fields):
    return {"type": "result", "subtype": "success", "is_error": False} | fields


def failed(text):
    return {"type": "turn.failed", "error": {"message": text}}


def retry(status, error="unknown", attempt=1):
    fields = {"error_status": status, "error": error, "attempt": attempt}
    return {"type": "system", "subtype": "api_retry"} | fields


def fed(stream, *events):
    text = "".join(f"{e if isinstance(e, str) else json.dumps(e)}\n" for e in events).encode()
    cuts = sorted(random.Random(1).choices(range(len(text) + 1), k=9))
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        stream.feed(text[start:end])
    return stream


def test_claude_codes_tokens_count_each_message_once_and_its_result_has_the_sub_agents():
    first = message("a", input_tokens=10, cache_read_input_tokens=90, output_tokens=5)
    stream = fed(
        ClaudeStream(), "Warning: old node", INIT, first, first, message("b", output_tokens=1)
    )
    assert (stream.model, stream.usage) == ("big", Usage(100, 6, None))

    models = {"big": {"inputTokens": 100, "outputTokens": 50}, "small": {"cacheReadInputTokens": 7}}
    fed(stream, result(total_cost_usd=0.5, modelUsage=models))
    assert (stream.usage, stream.trouble(0)) == (Usage(107, 50, 0.5), None)


def test_claude_code_says_when_its_limit_resets():
    limit = {"status": "rejected", "resetsAt": 1_800_000_000}
    refused = message("x") | {"error": "rate_limit"}
    events = INIT, {"type": "rate_limit_event", "rate_limit_info": limit}, refused

    trouble = fed(ClaudeStream(), *events, result(is_error=True)).trouble(1)

    assert trouble.until == datetime.fromtimestamp(1_800_000_000, UTC)


def test_claude_code_is_not_left_to_retry_a_refused_key():
    assert not fed(ClaudeStream(), INIT, retry(401)).is_hopeless  # It may renew its login.
    assert fed(ClaudeStream(), INIT, retry(401, attempt=3)).is_hopeless


@pytest.mark.parametrize(
    ("kind", "events", "status", "outcome"),
    [
        (ClaudeStream, [INIT, message("a"), result(is_error=True)], 0, "FAILED"),
        (ClaudeStream, [INIT, message("a")], 0, "FAILED"),
        (ClaudeStream, [INIT, message("a")], None, None),
        (ClaudeStream, [INIT, message("a"), retry(529)], None, "RATE_LIMITED"),
        (ClaudeStream, [INIT, retry(429), message("a")], 1, "FAILED"),
        (ClaudeStream, [INIT, message("a"), retry(400)], 1, "FAILED"),
        (ClaudeStream, [INIT, retry(404)], 1, "UNUSABLE"),
        (ClaudeStream, [INIT], 1, "UNUSABLE"),
        (ClaudeStream, ["error: unknown option '--verbose'"], 1, "UNUSABLE"),
        (ClaudeStream, ["Hello!", {"type": "greeting"}], 0, "UNUSABLE"),
        (CodexStream, [STARTED, failed("You've hit your usage limit.")], 1, "RATE_LIMITED"),
        (CodexStream, [STARTED, failed("unexpected status 503")], 1, "RATE_LIMITED"),
        (CodexStream, [STARTED, failed("unexpected status 401 Unauthorized")], 1, "UNUSABLE"),
        (CodexStream, [STARTED, {"type": "item.started", "item": {"type": "x"}}], 1, "FAILED"),
        (CodexStream, ["Hello!"], 0, "UNUSABLE"),
        (CommandStream, [], 0, None),
        (CommandStream, [], 78, "UNUSABLE"),
    ],
)
def test_whose_fault_an_ending_is(kind, events, status, outcome):
    trouble = fed(kind(), *events).trouble(status)

    assert (trouble and trouble.outcome) == outcome


@pytest.mark.parametrize("kind", [ClaudeStream, CodexStream, CommandStream])
def test_no_value_in_any_field_raises_or_gives_a_usage_that_the_server_would_refuse(kind):
    chance = random.Random(7)
    odd = [None, -1, 10**30, float("nan"), float("inf"), True, "x", "\ud800", [], [1], {}]
    usage = {"input_tokens": 1, "output_tokens": 1, "cost_usd": 1}
    events = [INIT, retry(429), failed("x"), message("a", **usage), usage]
    events += [result(total_cost_usd=1, modelUsage={"m": {"inputTokens": 1}})]
    events += [{"type": "turn.completed", "usage": usage}]
    events += [
        {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": 1}}
    ]

    def damaged(value):
        if chance.random() < 0.2:
            return chance.choice(odd)
        return {k: damaged(v) for k, v in value.items()} if isinstance(value, dict) else value

    for _ in range(500):
        lines = [json.dumps(damaged(event)) for event in chance.choices(events, k=4)]
        stream = fed(kind(), *lines, f"WORKSEAL_USAGE {lines[0]}", "{" * 5_000)
        stream.trouble(chance.choice([0, 1, None]))
        assert 0 <= stream.usage.tokens <= 20
        assert stream.usage.cost_usd in (None, 1)


def test_a_full_log_keeps_its_beginning_and_its_end(tmp_path):
    log = logs.Log(tmp_path / "item/one.log")
    for number in range(400):
        log.write(f"line {number} {'x' * 20_000}\n".encode())

    text = (tmp_path / "item/one.log").read_text()
    assert len(text) <= logs.LONGEST
    assert text.startswith("line 0 ")
    assert text.splitlines()[-1].startswith("line 399 ")
    assert text.count("was cut") == 1
