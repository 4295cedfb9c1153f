"""A class that saves as it types."""

from tests.web.homework.test_pages import begin, set_up
from tests.web.homework.test_saving import RIGHT, Tab, points


def test_a_class_saves_five_times_its_allowance_and_uploads_are_counted_apart(start):
    """A twentieth of 80 lets each browser send four."""
    teacher = start(requests_per_minute=80)
    attempt, statuses = begin(teacher, set_up(teacher)[1]), []
    for _ in range(101):
        tab = Tab(teacher.application.test_client(), attempt)
        statuses += [tab.press(act="autosave").status_code for _ in range(4)]
    assert statuses == [200] * 400 + [429] * 4
    assert teacher.send("/", text="a,y\n1,x\n2,z").status_code == 200


def test_each_store_finds_the_drafts_that_are_not_marked_yet(start, store):
    client = start(**store)
    made = set_up(client, mode="test")[1]
    tab = Tab(client, begin(client, made))
    assert points(client, made) == 0
    tab.type(RIGHT)
    assert points(client, made) == 6
