from contextlib import ExitStack

import pytest

from tests.support import serving


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("home")) as (_, found):
        yield found


@pytest.fixture
def new_page(browser, address):
    """Open a page in a browser that has never been here. An error in its console fails the test."""
    errors = []

    def hear(message):
        refused_form = "status of 400" in message.text
        if message.type == "error" and not refused_form:
            errors.append(message.text)

    with ExitStack() as stack:

        def open_page(width=1366, **options):
            context = browser.new_context(
                base_url=address, viewport={"width": width, "height": 800}, **options
            )
            page = stack.enter_context(context).new_page()
            page.set_default_timeout(60_000)
            page.on("console", hear)
            page.on("pageerror", lambda error: errors.append(str(error)))
            return page

        yield open_page
    assert errors == []


@pytest.fixture(params=[True, False], ids=["script", "no script"])
def page(request, new_page):
    opened = new_page(java_script_enabled=request.param)
    opened.scripted = request.param
    return opened
