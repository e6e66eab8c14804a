"""Fixtures for the tests that run Quarto and a browser. pyproject.toml loads them as a plug-in."""

import os
import re
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def try_render(folder, *pages, **environment):
    command = ["quarto", "render", *pages]
    return subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, encoding="utf-8"
    )


def render(folder, *pages, **environment):
    """Succeeds with no warning from Quarto, Typst or Jupyter, and returns the log."""
    done = try_render(folder, *pages, **environment)
    assert done.returncode == 0, done.stderr
    # A colour code ends in a letter, so no word boundary precedes the word.
    assert not re.findall(r"(?im)^.*warn(?:ing)?\b.*$", done.stderr)
    return done.stderr


def pdf_pages(folder):
    """The text of each page, whose last word must be its number."""
    from pypdf import PdfReader

    pages = PdfReader(folder / "_site" / "report.pdf").pages
    texts = [" ".join(page.extract_text().split()) for page in pages]
    for number, text in enumerate(texts, start=1):
        assert text.endswith(str(number)), text[-80:]
    return texts


class LikeGitHubPages(SimpleHTTPRequestHandler):
    def send_error(self, code, *_):
        page = Path(self.directory, "_site", "404.html").read_bytes()
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(page)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    """The address of a study's site, under the sub-path /_site/."""
    handler = partial(LikeGitHubPages, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/_site/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    found = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        # Without one on the PATH, Playwright looks where Chrome installs itself.
        yield playwright.chromium.launch(executable_path=found, channel=None if found else "chrome")
