"""A pytest plugin: `--no-skips` fails a run in which any test was skipped.

The tests of sample files are left out, rather than skipped, where those files aren't there.
"""

import pytest

from support.folders import SAMPLES


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail if any test is skipped.")


def pytest_report_header():
    return [] if SAMPLES.is_dir() else [f"{SAMPLES} is missing, so its tests are left out"]


def pytest_collection_modifyitems(config, items):
    if not SAMPLES.is_dir():
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("samples")])
        items[:] = [item for item in items if not item.get_closest_marker("samples")]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("no_skips") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, and --no-skips makes that a failure.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
