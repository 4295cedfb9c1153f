"""A job's page says when the wait is for the engine to be compiled."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow
from tests.support import serving
from webapp.storage import jobs
from webapp.storage.database import Database


@pytest.fixture
def job(tmp_path):
    """A job that another server has begun, so it waits for as long as the test likes."""
    with serving(tmp_path) as (_, address), closing(Database(tmp_path)) as database:
        begun = jobs.Job("a" * 32, "write_table", {"language": "en"}, attempts=1, result={"compiling": True})
        database.add(jobs.jobs, **vars(begun), created=0, lease=10**12)
        yield f"{address}/jobs/{begun.id}", lambda **values: jobs.advance(database, begun.id, **values)


def test_the_page_tells_of_the_compilation_for_as_long_as_it_lasts(job, page):
    address, advance = job
    page.goto(address)
    expect(page.get_by_text("The engine is being compiled")).to_be_visible()
    advance(result={"compiling": False}, progress=0.5)
    expect(page.locator("progress")).to_have_attribute("value", "0.5")
    expect(page.get_by_text("The engine is being compiled")).to_be_hidden()
    advance(result={"compiling": True})
    expect(page.get_by_text("The engine is being compiled")).to_be_visible()


def test_the_page_leads_on_when_its_script_does_not_run(job, new_page):
    (address, advance), page = job, new_page(390)
    page.route("**/*.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(address)
    advance(result={"compiling": False})
    follow(page, "Refresh")
    expect(page.get_by_text("The engine is being compiled")).to_be_hidden()
