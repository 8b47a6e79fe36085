"""How long a person waits to see a workspace: for `insight`, and for each view of the explorer."""

import os
import shutil
import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from playwright.sync_api import Browser, sync_playwright

from benchmarks.stopwatch import stopwatch
from workseal.client import Client
from workseal.client.sign_ins import explorer_page
from workseal.identity.proofs import sign_token

_RUNS = 5
# For each view, the selector of its first useful content.
_FIRST_CONTENT = {
    "home": ".page",
    "graph": ".node",
    "board": ".card",
    "item": ".row",
    "review": ".notice, .page",
    "agents": ".fleet",
    "fleet": ".notice, .page",
    "memory": ".notice, .page",
    "log": ".event",
    "item/t0": ".heading",
    "cypher": ".editor",
}
_PAINTED = """selector => new Promise(function look(done) {
    const painted = () => requestAnimationFrame(() => done(performance.now() / 1000));
    requestAnimationFrame(() => document.querySelector(selector) ? painted() : look(done));
})"""


@contextmanager
def chromium() -> Iterator[Browser]:
    if not (path := os.environ.get("CHROMIUM") or shutil.which("chromium")):
        raise SystemExit("This needs Chromium: install it, or name it in CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


def waits(owner: Client) -> Iterator[tuple[str, float]]:
    """Yield the median seconds of `insight` and of each view, after one run to warm up."""
    yield "insight", _median(partial(_insight, owner))
    with chromium() as browser:
        for view in _FIRST_CONTENT:
            yield view, _median(partial(_first_paint, browser, owner, view))


def _median(measure: Callable[[], float]) -> float:
    return statistics.median([measure() for _ in range(_RUNS + 1)][1:])


def _insight(owner: Client) -> float:
    with stopwatch() as elapsed:
        owner.insight()
    return elapsed.seconds


def _first_paint(browser: Browser, owner: Client, view: str) -> float:
    """Time a view's first useful paint from the start of navigation, with an empty cache."""
    assert owner.key
    address, token = explorer_page(owner.address), sign_token(owner.key, owner.address.url)
    stored = {"name": f"workseal.token.{owner.address.workspace}", "value": token}
    origins = [{"origin": owner.address.server, "localStorage": [stored]}]
    with browser.new_context(storage_state={"origins": origins}) as context:  # type: ignore[arg-type]
        page = context.new_page()
        page.goto(f"{address}#/{view}", wait_until="commit")
        seconds: float = page.evaluate(_PAINTED, _FIRST_CONTENT[view])
        page.wait_for_selector('main[aria-busy="false"]')  # Or its slower reads delay the next run.
        return seconds
