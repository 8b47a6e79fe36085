"""Real `workseal mcp` processes, spoken to by hand so that a test can kill them."""

import json
import os
import subprocess
import sys
from itertools import count

PROGRAM = [sys.executable, "-m", "workseal.cli"]


class McpProcess:
    def __init__(self, *arguments, client="test", variables=(), folder=None):
        self.process = subprocess.Popen(
            [*PROGRAM, "mcp", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=folder,
            env=os.environ | dict(variables),
        )
        self._ids = count(1)
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
        self._ask("initialize", hello | {"clientInfo": {"name": client, "version": "1"}})
        self._send({"method": "notifications/initialized"})

    def __call__(self, tool, is_error=False, **arguments):
        result = self._ask("tools/call", {"name": tool, "arguments": arguments})
        assert result.get("isError", False) == is_error, result
        return result["content"][0]["text"]

    def kill(self):
        self.process.kill()
        self.close()

    def close(self):
        if not self.process.stdin.closed:
            self.process.communicate(timeout=60)

    def _send(self, message):
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.process.stdin, flush=True)

    def _ask(self, method, params):
        self._send({"id": next(self._ids), "method": method, "params": params})
        return json.loads(self.process.stdout.readline())["result"]
