"""Fixtures that tests in several folders share."""

import os
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


class Page(HTMLParser):
    """What a browser made of a page: its `text`, and its `elements` as pairs of tag and attributes."""

    def __init__(self, dom):
        super().__init__()
        self.text, self.elements = "", []
        self.feed(dom)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def browser(tmp_path_factory):
    """`browser(path)` opens an HTML file in headless Chromium, and gives its `Page`."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no chromium on PATH")

    def open_page(path):
        flags = [
            "--headless",
            *QUIET.split(),
            "--disable-sync",
            f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
        ]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")  # Chromium does not start as root without it
        command = [chromium, *flags, "--dump-dom", path.resolve().as_uri()]
        return Page(subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout)

    return open_page
