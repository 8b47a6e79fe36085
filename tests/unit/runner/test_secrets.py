"""Which of an agent's variables are kept out of its stored words."""

import json
from pathlib import Path

from workseal.runner.drivers import base
from workseal.runner.drivers.claude_code import ClaudeCode
from workseal.runner.launching import secrets_among


def test_a_key_from_claudes_settings_is_secret_and_our_own_paths_are_not(tmp_path, monkeypatch):
    settings = {"env": {"ANTHROPIC_API_KEY": "from-the-settings"}}
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    monkeypatch.setattr(base, "find_program", lambda *_: tmp_path / "claude")
    monkeypatch.setattr(base, "variables_matching", lambda _: {"ANTHROPIC_X": "from-the-shell"})
    private = Path("/attempt")
    request = base.Request(
        is_review=False, model=None, budget_usd=1, private=private, checkout=tmp_path, mcp_server={}
    )

    variables = ClaudeCode().invocation(request).variables

    assert secrets_among(variables.values(), private) == ["from-the-settings", "from-the-shell"]
