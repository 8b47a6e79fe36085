"""A real Chromium. After each test: no console error, and no other host asked."""

from contextlib import ExitStack

import pytest
from support.browser import CHROMIUM, Tab, chromium, new_context


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("The explorer's tests need Chromium: install it, or name it in CHROMIUM.")
    with chromium() as running:
        yield running


@pytest.fixture
def tab_of(browser):
    """Makes a tab for a client, signed in, in a browser profile of its own."""
    tabs = []
    with ExitStack() as stack:

        def opened(client, signed_in=True, **options):
            tabs.append(Tab(stack.enter_context(new_context(browser, **options)), client))
            if signed_in:
                tabs[-1].sign_in()
            return tabs[-1]

        yield opened
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def tab(tab_of, owner):
    return tab_of(owner)
