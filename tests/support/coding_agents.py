"""The real Claude Code and Codex, as `requirements/coding-agents/` pins them.

Each runs only against a scripted model, with a new home and a dummy key, and with no network.
"""

import json
import subprocess
from functools import cache

from support.folders import ROOT
from support.namespaces import isolated
from support.scripted_models import AnthropicModel, OpenAIModel


@cache
def _installed():
    subprocess.run([ROOT / "scripts/install-npm-tools", "coding-agents"], check=True)
    return ROOT / ".venv/coding-agents/node_modules"


class CodingAgent:
    """`home` is a new folder, in which it keeps its settings."""

    def __init__(self, home, script):
        self.home, self.model = home, self.model_type(script)
        home.mkdir(parents=True, exist_ok=True)

    def run(self, prompt, *, folder, writable=(), ports=(), variables=()):
        """Return the events that it prints. It can write its home and `folder`, and `writable`."""
        with self.model.serving():
            done = isolated(
                [*self.command(), prompt],
                folder=folder,
                writable=[self.home, folder, *writable],
                variables={"HOME": self.home, **self.prepare(folder), **dict(variables)},
                ports=[self.model.port, *ports],
            )
        assert done.returncode == 0, done.stdout + done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]


class ClaudeCode(CodingAgent):
    name, model_type = "claude-code", AnthropicModel

    @staticmethod
    def program():
        return min(_installed().glob("@anthropic-ai/claude-code-linux-*/claude"))

    def command(self):
        allowed = ("--permission-mode", "dontAsk", "--allowedTools", "mcp__workseal,Bash")
        return [self.program(), *allowed, "--output-format", "stream-json", "--verbose", "-p"]

    def prepare(self, folder):
        """Return the variables that send it to the scripted model."""
        return {
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.model.port}",
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CONFIG_DIR": self.home / ".claude",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
        }


class Codex(CodingAgent):
    name, model_type = "codex", OpenAIModel

    sandbox = "danger-full-access"  # Within our own. Its usual one forbids commits.

    @staticmethod
    def program():
        return min(_installed().glob("@openai/codex-linux-*/vendor/*/bin/codex"))

    def command(self):
        unattended = ("--dangerously-bypass-hook-trust", "--sandbox", self.sandbox)
        return [self.program(), "exec", "--json", *unattended]

    def prepare(self, folder):
        """Write the settings that send it to the scripted model, and return its variables."""
        (self.home / ".codex").mkdir(exist_ok=True)
        (self.home / ".codex/config.toml").write_text(f"""
            model = "scripted"
            model_provider = "scripted"
            check_for_update_on_startup = false
            sandbox_workspace_write.network_access = true
            sandbox_workspace_write.exclude_slash_tmp = true
            analytics.enabled = false
            otel.metrics_exporter = "none"
            projects.{json.dumps(str(folder))}.trust_level = "trusted"

            [model_providers.scripted]
            name = "scripted"
            base_url = "http://127.0.0.1:{self.model.port}/v1"
            env_key = "SCRIPTED_KEY"
        """)
        return {"CODEX_HOME": self.home / ".codex", "SCRIPTED_KEY": "dummy"}
