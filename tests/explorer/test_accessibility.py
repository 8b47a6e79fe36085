"""axe-core finds nothing serious in any view or dialog, and none is wider than a phone."""

import subprocess

import pytest
from playwright.sync_api import expect
from support.browser import PHONE, button
from support.folders import ROOT
from support.mornings import VIEWS, morning

SERIOUS = """async options => (await axe.run(document, options)).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .flatMap(({id, nodes}) => nodes.map(node => `${id}: ${node.html.slice(0, 150)}`))"""
OVERFLOWING = """[...document.querySelectorAll("html, .view, .scrolling, .page, dialog")]
    .filter(each => each.scrollWidth > each.clientWidth && !each.querySelector(".result"))
    .map(each => each.className || each.tagName)"""
DIALOGS = {"c": "Title", "s": "Complete", "b": "First item", "?": "New item"}


@pytest.fixture(scope="module")
def axe():
    subprocess.run([ROOT / "scripts/install-npm-tools", "lint"], check=True)
    return (ROOT / ".venv/lint/node_modules/axe-core/axe.min.js").read_text()


@pytest.mark.parametrize(
    "device",
    [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}],
    ids=["light and wide", "dark on a phone"],
)
def test_every_view_and_dialog_can_be_used(device, axe, tab_of, owner, enrol, connect):
    morning(owner, enrol, connect)
    tab, faults = tab_of(owner, **device), {}
    tab.page.evaluate(axe)

    def check(name):
        faults[name] = tab.page.evaluate(SERIOUS, {"iframes": False, "preload": False})
        faults[name] += tab.page.evaluate(OVERFLOWING)

    for path in VIEWS:
        tab.open(path)
        check(path)
    tab.open("item/tax")
    for key, text in DIALOGS.items():
        tab.page.keyboard.press(key)
        expect(tab.dialog).to_contain_text(text)
        check(key)
        tab.page.keyboard.press("Escape")
        expect(tab.dialog).to_have_count(0)
    button(tab.open("home"), "Review rounding").click()
    expect(tab.dialog).to_contain_text("Submitted")
    check("review")

    assert {name: found for name, found in faults.items() if found} == {}
