"""Models that follow a script, served on loopback in the APIs of Anthropic and OpenAI.

A script is a list of steps, one for each request of the main conversation.
"""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    text: str


@dataclass
class Shell:
    command: str


@dataclass
class Tool:
    """A call of one of Workseal's tools."""

    name: str
    arguments: dict = field(default_factory=dict)


@dataclass
class Refusal:
    """An HTTP error in place of an answer."""

    status: int


class ScriptedModel:
    path = ""

    def __init__(self, script):
        self.script, self.requests, self.port = list(script), [], None

    def heard(self, step):
        """All that the request for this step added to the one before it, as JSON."""
        earlier = len(self.messages(self.requests[step - 1])) if step else 0
        return json.dumps(self.messages(self.requests[step])[earlier:], ensure_ascii=False)

    def answer(self, request):
        if not request.get("tools"):  # A client's own question, such as for a title.
            return self.events(Say("Fine."), "side")
        self.requests.append(request)
        number = len(self.requests)
        step = self.script[number - 1] if number <= len(self.script) else Say("The script is over.")
        return step if isinstance(step, Refusal) else self.events(step, f"step{number}")

    @contextmanager
    def serving(self):
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                if self.path.partition("?")[0] != model.path:
                    return self.send_error(404)
                events = model.answer(json.loads(body))
                if isinstance(events, Refusal):
                    return self.send_error(events.status)
                text = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                return self.wfile.write(text.encode())

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            self.port = server.server_port
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()


class AnthropicModel(ScriptedModel):
    """For Claude Code."""

    path = "/v1/messages"

    def messages(self, request):
        return request["messages"]

    def events(self, step, id):
        if isinstance(step, Say):
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
        else:
            name, given = (
                ("Bash", {"command": step.command})
                if isinstance(step, Shell)
                else (f"mcp__workseal__{step.name}", step.arguments)
            )
            block = {"type": "tool_use", "id": f"toolu_{id}", "name": name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
        usage = {"input_tokens": 100, "output_tokens": 10}
        message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "scripted"}
        reason = "end_turn" if isinstance(step, Say) else "tool_use"
        return [
            {"type": "message_start", "message": message | {"content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"},
        ]


class OpenAIModel(ScriptedModel):
    """For Codex."""

    path = "/v1/responses"

    def messages(self, request):
        return request["input"]

    def events(self, step, id):
        if isinstance(step, Say):
            content = [{"type": "output_text", "text": step.text}]
            item = {"type": "message", "id": f"msg_{id}", "role": "assistant", "content": content}
        else:
            item = {"type": "function_call", "call_id": f"call_{id}"}
            if isinstance(step, Shell):
                given = {"cmd": step.command, "login": False, "yield_time_ms": 30_000}
                item |= {"name": "exec_command"}
            else:
                given = step.arguments
                item |= {"namespace": "mcp__workseal", "name": step.name}
            item |= {"arguments": json.dumps(given)}
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        return [
            {"type": "response.created", "response": {"id": f"resp_{id}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{id}", "usage": usage}},
        ]
