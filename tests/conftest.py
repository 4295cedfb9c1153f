import shutil
import subprocess

import pytest
from hypothesis import settings
from playwright.sync_api import Error, sync_playwright

from gaintree.tables.readers.encoding import local_encoding
from tests.programs import postgres
from tests.support import ROOT, unavailable

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(autouse=True)
def no_language():
    """A file is read in the same way whatever the language of the machine that runs the tests."""
    local_encoding.set(None)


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


@pytest.fixture(scope="session")
def node_modules():
    folder, npm = ROOT / "tests", shutil.which("npm")
    if npm is None:
        unavailable("Node.js is not installed, and D3 and axe-core come from npm.")
    if not (folder / "node_modules").is_dir():
        fetched = subprocess.run(
            [npm, "ci", "--ignore-scripts"], cwd=folder, capture_output=True, check=False
        )
        if fetched.returncode:
            unavailable(f"npm could not fetch D3 and axe-core: {fetched.stderr.decode()[-200:]}")
    return folder / "node_modules"


@pytest.fixture(scope="session")
def postgres_url():
    """`psycopg.connect` and `psql` take it as it is."""
    with postgres() as url:
        yield url
