import os
import shutil

import pytest
from hypothesis import settings
from playwright.sync_api import Error, sync_playwright

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def unavailable(what):
    """Skip a test that needs another program, except in CI, which must have them all."""
    if os.environ.get("CI"):
        pytest.fail(what)
    pytest.skip(what)


@pytest.fixture(scope="session")
def browser():
    on_path = filter(
        None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", "microsoft-edge"])
    )
    ways = [
        *({"executable_path": path} for path in on_path),
        {"channel": "chrome"},
        {"channel": "msedge"},
        {},
    ]
    with sync_playwright() as playwright:
        for way in ways:
            try:
                launched = playwright.chromium.launch(args=QUIET, **way)
            except Error:
                continue
            yield launched
            launched.close()
            return
    unavailable("No Chromium, Chrome or Edge was found. `uv run playwright install chromium` fetches one.")
