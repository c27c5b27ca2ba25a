"""Fixtures for the dashboard: run in this process, or served to a real browser."""

import os

# Tests run in several processes at once, where more threads each only get in each other's way.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import shutil

import pytest

from tests.driving import Dashboard, chromium, served


@pytest.fixture(scope="session")
def server():
    with served() as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("The browser tests need chromium on the PATH.")
    with chromium() as started:
        yield started


@pytest.fixture
def dashboard(browser, server):
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        yield Dashboard(context.new_page(), server)
