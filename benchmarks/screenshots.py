"""Takes the README's pictures, of both demos on a server of its own."""

import html
import os
import re
import subprocess
import time
from pathlib import Path

import httpx
from playwright.sync_api import Browser

from benchmarks.page_loads import chromium
from benchmarks.service import WORKSEAL, Service, serving
from workseal.client import Client
from workseal.client.sign_ins import sign_in_link
from workseal.identity.proofs import sign_token

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "screenshots"

_TERMINAL = """<style>
pre { display: inline-block; margin: 0; padding: 18px 22px; border-radius: 8px; color: #c9d1d9;
  background: #161b22; font: 14px/1.45 "DejaVu Sans Mono", monospace }
.STOPPED { color: #ff7b72 } .WAITS { color: #e3b341 } .LANDED, .DONE { color: #56d364 }
</style>"""


def main() -> None:
    os.environ.pop("WORKSEAL_NEO4J_URI", None)  # Another database might hold real work.
    with (
        serving("--demo") as service,
        Client(service.url, key=service.operator) as owner,
        chromium() as browser,
    ):
        _wait_until_loaded(service.url)
        page = browser.new_page(viewport={"width": 1360, "height": 630})
        page.goto(sign_in_link(owner.address, sign_token(service.operator, owner.address.url)))
        page.get_by_text("Live").wait_for()
        page.get_by_role("link", name="Graph", exact=True).click()
        page.get_by_role("region", name="Critical path").wait_for()
        page.screenshot(path=FOLDER / "graph.png")

        page.emulate_media(color_scheme="dark")
        page.locator('[data-key="receipt"] a').click()
        page.get_by_text("Root causes").wait_for()
        page.screenshot(path=FOLDER / "item.png")

        _take_run(service, browser)


def _take_run(service: Service, browser: Browser) -> None:
    """Show the middle of what `workseal demo` prints, with colour added to its headings.

    The rest has paths and a sign-in code. Then show the explorer's first page after it.
    """
    variables = os.environ | {"WORKSEAL_HOME": str(service.home)}
    printed = subprocess.check_output([WORKSEAL, "demo"], env=variables, text=True)
    middle = "\n\n".join(printed.split("\n\n")[1:4])
    marked = re.sub("STOPPED|WAITS|LANDED|DONE", r'<b class="\g<0>">\g<0></b>', html.escape(middle))
    page = browser.new_page(device_scale_factor=1.5)
    page.set_content(f"{_TERMINAL}<pre>$ workseal demo\n…\n{marked}\n…</pre>")
    page.locator("pre").screenshot(path=FOLDER / "run.png", omit_background=True)

    page = browser.new_page(viewport={"width": 1360, "height": 820})
    page.goto(re.findall(r"http\S+#code=\S+", printed)[-1])
    page.get_by_role("region", name="Landed").wait_for()
    page.get_by_text("Live").wait_for()
    page.screenshot(path=FOLDER / "home.png")


def _wait_until_loaded(url: str) -> None:
    while httpx.get(f"{url}/healthz", trust_env=False).is_error:
        time.sleep(0.1)


if __name__ == "__main__":
    main()
