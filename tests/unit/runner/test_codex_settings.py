"""Reading the person's own settings for Codex."""

from pathlib import Path

import pytest

from workseal.client import SetupError
from workseal.runner.drivers import base
from workseal.runner.drivers.codex import Codex


@pytest.mark.parametrize("provider", ['"text"', '{env_http_headers = "text"}'])
def test_a_provider_that_is_no_table_is_named_at_the_start(tmp_path, monkeypatch, provider):
    settings = f'model_provider = "own"\nmodel_providers.own = {provider}\n'
    (tmp_path / "config.toml").write_text(settings)
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    monkeypatch.setattr(base, "find_program", lambda *_: Path(tmp_path, "codex"))

    with pytest.raises(SetupError, match=r"model_providers\.own must be a table"):
        Codex()
