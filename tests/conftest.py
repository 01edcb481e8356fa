"""Tests run on the real data where REGCOURSE_DATA names it, and otherwise on the stand-in."""

import os
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from course import data_files

pytest_plugins = [
    "tests.machine",
    "tests.batch.fixtures",
    "tests.lms.fixtures",
    "tests.marking.fixtures",
    "tests.sandbox.fixtures",
]
os.environ.setdefault("OMP_NUM_THREADS", "1")
DATA = Path(os.environ.get("REGCOURSE_DATA") or data_files.STAND_IN).absolute()
os.environ["REGCOURSE_DATA"] = str(DATA)
REAL_DATA = not data_files.holds_stand_in(DATA)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_data") and not REAL_DATA:
        pytest.skip("needs the real data files: set REGCOURSE_DATA")


def _chromiums():
    """One on the path, then Playwright's own, then those that a Mac or Windows usually has."""
    if program := shutil.which("chromium") or shutil.which("chromium-browser"):
        yield {"executable_path": program}
    yield from ({}, {"channel": "chrome"}, {"channel": "msedge"})


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        # No name resolves, so the browser can reach nothing but loopback addresses.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        for choice in _chromiums():
            try:
                launched = playwright.chromium.launch(args=[offline], **choice)
                break
            except Error as error:
                if not re.search("not found|doesn't exist|not supported", error.message):
                    raise  # it is there, and broken
        else:
            assert not os.environ.get("CI"), "CI must install Chromium"
            pytest.skip("needs Chromium, Chrome or Edge, or `playwright install chromium`")
        yield launched
