"""A real Chromium, and a record of whatever a page should never do."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

from playwright.sync_api import expect, sync_playwright

from workseal.client.sign_ins import sign_in_link
from workseal.identity.proofs import sign_token

_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}

# The page also reads its view again every 30 s. Without that, only an event can bring a change.
_WITHOUT_TIMED_REFRESH = """{
    const every = window.setInterval;
    window.setInterval = (action, ms) => (ms === 30000 ? 0 : every(action, ms));
}"""


def new_context(browser, **options):
    context = browser.new_context(**{"viewport": {"width": 1360, "height": 800}} | options)
    context.add_init_script(_WITHOUT_TIMED_REFRESH)
    return context


def region(view, name):
    return view.get_by_role("region", name=name, exact=True)


def button(view, name):
    return view.get_by_role("button", name=name, exact=True)


@contextmanager
def chromium():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser
        browser.close()


class Tab:
    """`faults` gathers console errors, exceptions, alerts and requests to another host."""

    def __init__(self, context, client):
        address = client.address
        self.home = f"{address.server}/?workspace={address.workspace}"
        self.new_link = lambda: sign_in_link(address, sign_token(client.key, address.url))
        self.page, self.faults = context.new_page(), []
        self._host = urlsplit(address.server).netloc
        self.main, self.header, self.dialog, self.status = map(
            self.page.get_by_role, ("main", "banner", "dialog", "status")
        )
        self.may_lose_requests = False
        self.page.on("console", self._check_console)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("dialog", lambda alert: (self.faults.append(alert.message), alert.dismiss()))
        self.page.on("request", self._check_host)
        self.page.on("websocket", self._check_host)

    def _check_console(self, line):
        """The browser itself logs each request that fails, or that is answered with an error."""
        is_lost = line.text.startswith(("Failed to load resource", "WebSocket connection"))
        if line.type == "error" and not (is_lost and self.may_lose_requests):
            self.faults.append(line.text)

    def _check_host(self, request):
        url = urlsplit(request.url)
        if url.scheme not in ("data", "blob") and url.netloc != self._host:
            self.faults.append(request.url)

    def sign_in(self):
        self.page.goto(self.new_link())
        expect(self.status).to_have_text("Live")

    def open(self, path):
        """Gives the view, once its last frame is drawn."""
        self.page.goto(f"{self.home}#/{path}")
        view, _, name = path.partition("?")[0].partition("/")
        drawn = f'main[aria-busy="false"] > [data-key="{view}/{unquote(name) or "null"}"]'
        self.page.wait_for_selector(drawn)
        return self.main
