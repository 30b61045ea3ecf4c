import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
PATIENCE_MS = 90_000


# Not for the session: Playwright keeps an event loop running, which other tests could not share.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield launched
        launched.close()


class Visitor:
    """A browser tab, with every request that it made and every error that it logged."""

    def __init__(self, page):
        self.page = page
        self.requests, self.errors, self.origins = [], [], set()
        self.excused = []
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def open(self, server, address="", key=None):
        self.origins.add(f"{server.url}/")
        self.page.goto(f"{server.url}/#/{address}")
        self.give_key(key or server.key)
        return self.page

    def give_key(self, key):
        self.page.get_by_label("API key").fill(key)
        self.page.keyboard.press("Enter")

    def panel(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def choose_file(self, name, text):
        file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        self.page.locator("input[type=file]").set_input_files(file)

    def settle(self):
        expect(self.page.locator(".loading, [aria-busy], .chart:empty, .tree:empty")).to_have_count(
            0
        )

    def excuse(self, cause):
        """The browser logs each refused request. Those with this cause were meant."""
        self.excused.append(cause)


@pytest.fixture
def visitor(browser):
    """Fails its test on a console error, or on a request to another host."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    visiting = Visitor(context.new_page())
    yield visiting
    context.close()
    # Only now, as a request that was under way may log its refusal after the test's last line.
    meant = tuple(visiting.excused)
    assert [error for error in visiting.errors if not any(each in error for each in meant)] == []
    assert [url for url in visiting.requests if not url.startswith(tuple(visiting.origins))] == []
