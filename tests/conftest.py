"""A real browser and a real JupyterLab, on loopback."""

import gc
import os

import pytest
from hypothesis import settings
from jupyterlab_driver import Lab, chromium, serving

from stepper import InputError
from stepper.render.fonts import family_of

# Each worker and kernel has a core to itself at best, so more threads would only wait.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Thousands of collected tests stay in memory, and each search for garbage would visit them all.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With STEPPER_NO_SKIPS set, as in CI, a missing program fails its test."""
    report = yield
    if report.skipped and os.environ.get("STEPPER_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker("browser")


@pytest.fixture
def chinese_font():
    try:
        family_of("北")
    except InputError:
        pytest.skip("No Chinese font is installed.")


@pytest.fixture(scope="session")
def browser():
    with chromium() as found:
        if found is None:
            pytest.skip("No chromium or google-chrome on PATH.")
        yield found


@pytest.fixture(scope="session")
def lab_tab(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("lab")) as server, Lab(browser, server) as opened:
        yield opened


@pytest.fixture
def lab(lab_tab):
    """`lab.run("import stepper", ...)` runs cells in a new notebook, and returns the page."""
    lab_tab.errors.clear()
    yield lab_tab
    lab_tab.close_notebooks()
    assert not lab_tab.errors
