"""Opens a page in a real browser, with the network off."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def opened(path):
    """The page, and a list that collects its errors and its requests for anything else."""
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("neither chromium nor google-chrome is on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        page, problems = browser.new_context(offline=True).new_page(), []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: problems.append(request.url))
        page.goto(path.as_uri())
        problems.remove(page.url)
        yield page, problems
        browser.close()
