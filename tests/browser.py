"""Opens a page in a real browser, with the network off, and reads it as a reader would."""

import io
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

# No reader needs these explained.
_EVERYDAY = {"CSV", "ID", "URL"}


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


def printed(page):
    """The text of each sheet of A4."""
    sheets = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    return [sheet.extract_text() for sheet in sheets]


def abbreviations(text):
    return set(re.findall(r"\b[A-Z]{2,}\d*\b", text)) - _EVERYDAY


def unexplained(page):
    """The abbreviations whose first use is not where they are explained.

    One that is only in cells of tables is a name, such as that of a cited method.
    """

    def text(without):
        return page.evaluate(
            """without => {
                const main = document.querySelector('main').cloneNode(true);
                main.querySelectorAll('dfn').forEach(each => each.append(' ('));
                main.querySelectorAll(without).forEach(each => each.remove());
                return main.textContent;
            }""",
            without,
        )

    whole = text("#provenance")
    uses = {
        term: re.search(rf".?\b{term}\b( \()?", whole)[0]
        for term in abbreviations(text("#provenance, td"))
    }
    return {term for term, use in uses.items() if "(" not in use}
