import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from support.web import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    """Playwright occupies this thread's event loop, which other modules' tests need."""
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert chromium, "install Chromium, or name it in $CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--no-proxy-server"]
        )


@pytest.fixture
def visit(browser):
    """Opens an address in a new profile. A script's error or a breach of the CSP fails the test."""
    faults = []

    def note(message):
        # The browser logs each refused request too, and some tests make those on purpose.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    with ExitStack() as cleanup:

        def open_page(url, **options):
            options = {"locale": "en-US", "reduced_motion": "reduce"} | options
            context = cleanup.enter_context(browser.new_context(**options))
            context.set_default_timeout(PATIENCE * 1000)
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", note)
            page.goto(url)
            return page

        yield open_page
    assert faults == []


@pytest.fixture
def sign_in(seamline, visit):
    """Follows a link from `seamline open`, to the page `at`."""

    def follow(role="user", user="ann", at="", name=None, **options):
        whom = ["--user", user] if role == "user" else ["--name", name] if name else []
        link = seamline.cli("open", "--role", role, *whom).stdout.strip()
        page = visit(f"{link}?next={at}", **options)
        page.locator(".shell").wait_for()
        return page

    return follow
