import json
from contextlib import ExitStack, closing

import mcp
import pytest
from anyio.from_thread import start_blocking_portal
from support.mcp_processes import McpProcess

from workseal.mcp_server.server import build
from workseal.mcp_server.session import Session


@pytest.fixture
def session(home, workspace):
    """Each is what one `workseal mcp` process would be."""
    with start_blocking_portal() as portal, ExitStack() as stack:

        def start(name="agent", **options):
            own = Session(home, name, workspace, **options)
            stack.callback(own.close)
            client = stack.enter_context(portal.wrap_async_context_manager(mcp.Client(build(own))))

            def call(tool, is_error=False, **arguments):
                result = portal.call(client.call_tool, tool, arguments)
                assert result.is_error == is_error, result.content
                return result.content[0].text

            call.close = own.close
            call.tools = lambda: portal.call(client.list_tools)
            return call

        yield start


@pytest.fixture
def process(home):
    """Starts real `workseal mcp` processes, and ends them after the test."""
    with ExitStack() as stack:
        yield lambda *given, **options: stack.enter_context(closing(McpProcess(*given, **options)))


@pytest.fixture
def hook(workseal):
    def run(event, *options, **given):
        stdin = json.dumps(given).encode()
        out = workseal("hook", event, "--as", "agent", *options, stdin=stdin).out
        return json.loads(out) if out else None

    return run
