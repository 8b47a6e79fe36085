from contextlib import ExitStack

import mcp
import pytest
from anyio.from_thread import start_blocking_portal

from workseal.mcp_server.server import build
from workseal.mcp_server.session import Session


@pytest.fixture
def session(home, workspace):
    """Each is what one `workseal mcp` process would be."""
    with start_blocking_portal() as portal, ExitStack() as stack:

        def start(name="agent"):
            own = Session(home, name, workspace)
            stack.callback(own.close)
            client = stack.enter_context(portal.wrap_async_context_manager(mcp.Client(build(own))))

            def call(tool, is_error=False, **arguments):
                result = portal.call(client.call_tool, tool, arguments)
                assert result.is_error == is_error, result.content
                return result.content[0].text

            call.tools = lambda: portal.call(client.list_tools)
            return call

        yield start
