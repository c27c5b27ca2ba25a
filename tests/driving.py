"""Drives the dashboard as a user does, for the tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager

from fairdash.paths import APP_FOLDER

QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def served(*command, **options):
    """The address of a server on loopback. The command, by default fairdash, is given the port."""
    port = free_port()
    command = command or ("-m", "fairdash", "--no-browser", "--port")
    options = {"cwd": APP_FOLDER, "stdout": subprocess.DEVNULL} | options
    process = subprocess.Popen([sys.executable, *command, str(port)], **options)
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            try:
                urllib.request.urlopen(f"{address}/_stcore/health", timeout=5).close()
                break
            except OSError:
                assert process.poll() is None, "the server stopped"
                time.sleep(0.1)
        yield address
    finally:
        process.terminate()
        process.wait(30)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)


class Dashboard:
    """A browser tab. Each action returns once the page has finished answering."""

    def __init__(self, page, address):
        self.page, self.address = page, address
        page.set_default_timeout(90_000)

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        self.page.wait_for_selector('[data-testid="stMain"] [data-testid="stMarkdown"]')
        return self.settle()

    def settle(self):
        idle = '[data-testid="stApp"][data-test-script-state="notRunning"]'
        for _ in range(2):
            self.page.wait_for_timeout(250)
            self.page.wait_for_selector(idle)
        self.page.wait_for_selector('[data-testid="stSkeleton"]', state="detached")
        assert not self.page.locator('[data-testid="stException"]').count(), "the page crashed"
        return self

    def widget(self, key):
        return self.page.locator(f".st-key-{key}")

    def click(self, key):
        self.widget(key).locator("label, button, summary").first.click()
        return self.settle()

    def choose(self, key, option):
        self.widget(key).locator("input").click()
        self.widget(key).locator("input").fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def upload(self, name, content, key="upload"):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.widget(key).locator("input[type=file]").set_input_files(file)
        self.page.wait_for_timeout(500)
        return self.settle()

    def go_to(self, title, section=None):
        """Follow the menu, which keeps the visitor's upload."""
        if section:
            self.page.locator("header").get_by_text(section, exact=True).first.click()
        self.page.get_by_text(title, exact=True).last.click()
        return self.settle()

    def text(self):
        return self.page.locator('[data-testid="stMain"]').inner_text().replace("\u2060", "")


def app_test(page="explore", sample=None, study=None, upload=None):
    """Run a page and the sidebar without a browser. `upload` is a file's name and bytes."""
    from streamlit.testing.v1 import AppTest

    def script(page, sample, study, upload):
        import runpy

        import streamlit as st

        from fairdash.ui import state
        from fairdash.ui.navigation import LINKS
        from fairdash.ui.shell import show_page

        if "visitor" not in st.session_state:
            if upload:
                state.open_upload(state.Upload(*upload))
            elif sample:
                state.open_sample(sample)
            if study:
                state.set_study(study)
        show_page(LINKS[page], lambda: runpy.run_path(LINKS[page].script))

    app = AppTest.from_function(script, args=(page, sample, study, upload), default_timeout=120)
    app.run()
    assert not app.exception, app.exception
    return app
