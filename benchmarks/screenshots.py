"""Takes the README's pictures, of the demo on a server of its own."""

import os
import time
from pathlib import Path

import httpx

from benchmarks.page_loads import chromium
from benchmarks.service import serving
from workseal.client import Client
from workseal.client.sign_ins import sign_in_link
from workseal.identity.proofs import sign_token

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "screenshots"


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
        page.get_by_text("Critical path").wait_for()
        page.get_by_text("Live").wait_for()
        page.screenshot(path=FOLDER / "graph.png")

        page.emulate_media(color_scheme="dark")
        page.locator('[data-key="receipt"] a').click()
        page.get_by_text("Root causes").wait_for()
        page.screenshot(path=FOLDER / "item.png")


def _wait_until_loaded(url: str) -> None:
    while httpx.get(f"{url}/healthz", trust_env=False).is_error:
        time.sleep(0.1)


if __name__ == "__main__":
    main()
