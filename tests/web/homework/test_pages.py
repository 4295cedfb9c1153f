import csv
import html
import re
import time

import pytest
from sqlalchemy import func, select

from tests.homework.test_marking import BOOK
from tests.support import example
from webapp.storage.schema import attempts, exercises, jobs

ROOT = {"entropy": "0.940", "gains": BOOK, "feature": "Outlook"}


def set_up(client, source="tennis", **fields):
    table = client.upload(example(source)).json
    return table, client.post("/api/exercises", json={"table": table["id"], **fields}).json


def begin(client, made, name="s1"):
    return client.post(f"/api/exercises/{made['id']}/attempts", json={"student": name}).json


def answer(client, attempt, **fields):
    return client.post(f"/api/attempts/{attempt['id']}/answers", json=fields)


def hidden_fields(page):
    """Those that a node's form sends back."""
    found = re.findall(r'name="(node|seen)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in found}


def send(client, attempt, **fields):
    return client.send(attempt["url"], **hidden_fields(client.get(attempt["url"])) | fields)


def test_one_name_shares_a_table_but_not_its_work(client):
    _, made = set_up(client, variants=True)
    one, other = begin(client, made, "=s 1"), begin(client, made, "=S1")
    answer(client, one, entropy="7")
    assert one["rows"] == other["rows"] != begin(client, made, "s2")["rows"]
    marks = [client.get(f"/api/attempts/{each['id']}").json["nodes"][0]["correct"] for each in (one, other)]
    rows = list(csv.reader(client.get(made["teacher_url"] + ".csv").text.splitlines()))
    assert (marks, [row[:2] for row in rows[1:]]) == (
        [False, None],
        [["'=s 1", "1"], ["'=S1", "2"], ["s2", "1"]],
    )


def test_a_test_tells_nothing_until_it_is_released(client, stranger):
    table, made = set_up(client, mode="test")
    attempt = begin(stranger, made)
    replies = [answer(stranger, attempt, **ROOT | change) for change in ({}, {"entropy": "0.652"})]
    assert replies[0].json == replies[1].json
    replies += [
        stranger.get(url) for url in (attempt["url"], made["student_url"], f"/api/attempts/{attempt['id']}")
    ]
    replies += [send(stranger, attempt, act="show"), stranger.get("/")]
    sent = "".join(reply.text + str(reply.headers) for reply in replies)
    secrets = (table["id"], made["teacher_url"][-32:], "0.971", "natural", "wrong step", "first try", "<math")
    assert [secret for secret in secrets if secret in sent] == []

    client.send(made["teacher_url"] + "/released")
    client.send(made["teacher_url"] + "/open")
    assert stranger.get(f"/api/attempts/{attempt['id']}").json["nodes"][0]["mistake"] == "natural-log"
    assert "0.971" in re.sub("<[^>]*>", "", stranger.get(attempt["url"]).text)
    assert answer(stranger, attempt, **ROOT).status_code == 403


def test_a_later_node_is_not_there_until_the_one_above_is_right(client):
    attempt = begin(client, set_up(client)[1])
    answer(client, attempt, **ROOT | {"feature": "Wind"})
    early = [answer(client, attempt, path=[step], leaf="Yes") for step in ("Overcast", "Weak")]
    assert [reply.status_code for reply in early] == [400, 400]
    assert "<math" not in client.get(attempt["url"]).text
    answer(client, attempt, **ROOT)
    assert answer(client, attempt, path=["Overcast"], leaf="Yes").json["correct"]


@pytest.mark.parametrize(
    ("source", "fields", "cause"),
    [
        ("fish", {"variants": True}, "too small to vary"),
        ("regression", {}, "holds classes"),
        ("tennis", {"preset": "j48"}, "C4.5"),
        ("tennis", {"max_depth": 0}, "single leaf"),
        ("tennis", {"decimals": 0}, "at least 2"),
        ("animals", {}, "at most"),
    ],
)
def test_what_cannot_be_set_says_why(client, source, fields, cause):
    assert cause in set_up(client, source, **fields)[1]["message"]


@pytest.mark.parametrize(
    "fields",
    [
        {"feature": "nothing"},
        {"gains": {"nothing": "1"}},
        {"leaf": "maybe"},
        {"leaf": "yes", "feature": "outlook"},
        *({"feature": "humidity", "threshold": cut} for cut in ("wet", "1000", "?")),
        *({"feature": "outlook", "values": v} for v in (["fog"], ["sunny", "overcast", "rainy"])),
    ],
    ids=str,
)
def test_a_bad_answer_is_refused(client, fields):
    assert (
        answer(client, begin(client, set_up(client, "weather", preset="cart")[1]), **fields).status_code
        == 400
    )


def test_a_form_loses_nothing_typed_and_text_stays_text(client):
    _, made = set_up(client, title="<b>t", instructions="<b>i")
    attempt = begin(client, made, "<b>n")
    refused = send(client, attempt, act="hand-in", entropy="<b>e", **{"gain.feature.0": "0.25"})
    assert (refused.status_code, "no figure" in refused.text) == (400, True)
    assert 'value="0.25"' in client.get(attempt["url"]).text
    client.send(made["teacher_url"] + "/closed")
    late = send(client, attempt, act="hand-in", entropy="0.123")
    assert (late.status_code, 'value="0.123"' in late.text) == (400, True)
    unsaved = send(client, attempt, act="autosave", entropy="0.123")
    assert (unsaved.json["outcome"], "has closed" in unsaved.json["message"]) == ("later", True)
    pages = [
        refused,
        client.get(made["teacher_url"]),
        client.send(made["teacher_url"] + "/print", names="<b>n"),
    ]
    assert not any(re.search("<b>[tine]\\b", page.text) for page in pages)


def test_only_a_holder_of_the_table_sets_homework_or_checks_a_program(client, stranger):
    table, tree = client.grow(example("tennis"))
    assert [stranger.get(f"/t/{tree}/{page}").status_code for page in ("homework", "check")] == [403, 403]
    client.get(table["url"])
    refused = client.send(f"/t/{tree}/homework", instructions="Show your work", decimals="many")
    assert (refused.status_code, "Show your work" in refused.text) == (400, True)
    assert (
        "Your tree is right"
        in client.send(f"/t/{tree}/check", text=client.get(f"/t/{tree}.nested").text).text
    )


@pytest.mark.parametrize("prefix", ["", "b"])
def test_a_program_may_print_its_names_as_bytes(client, prefix):
    table, tree = client.grow("天气|打球 / 晴天|可以 / 下雨|不行")
    client.get(table["url"])
    printed = repr({"天气".encode(): {"晴天".encode(): "可以".encode(), "下雨".encode(): "不行".encode()}})
    assert (
        "Your tree is right" in client.send(f"/t/{tree}/check", text=printed.replace("b'", f"{prefix}'")).text
    )


@pytest.mark.parametrize("deleted", ["exercise", "table"])
def test_a_long_class_list_is_a_job_and_deleting_leaves_nothing(site, client, deleted):
    table, made = set_up(client, variants=True, depth=1)
    rows = begin(client, made, "s44")["rows"]
    page = client.send(made["teacher_url"] + "/print", names="\n".join(f"s{n}" for n in range(45)), keys="")
    job, deadline = page.request.path, time.monotonic() + 120
    while "<article" not in page.text:
        assert time.monotonic() < deadline, page.text[-700:]
        time.sleep(0.1)
        page = client.get(job)
    last = page.text.split("<article")[45]
    assert (job[:6], re.findall(r"<td>(\w+)</td>", last)) == (
        "/jobs/",
        [cell for row in rows for cell in row],
    )
    if deleted == "table":
        client.delete(f"/api/tables/{table['id']}", headers={"Authorization": f"Bearer {table['owner_key']}"})
    else:
        client.send(made["teacher_url"] + "/delete")
    counts = [site.database.row(select(func.count()).select_from(t))[0] for t in (exercises, attempts, jobs)]
    assert (counts, client.get(made["student_url"]).status_code) == ([0, 0, 0], 404)


def test_a_key_says_where_rounded_figures_do_not_add_up_and_what_to_accept(client):
    page = client.send(set_up(client)[1]["teacher_url"] + "/print", names="", keys="")
    text = re.sub(r"<[^>]*>|\s", "", page.text)
    least, most = re.search(r"0\.940−0\.694≈0\.247\(accept([\d.]+)to([\d.]+)\)", text).groups()
    assert (least, most) == ("0.239", "0.254")  # within 0.008 of 0.24675


def test_a_teacher_reviews_only_the_attempts_at_their_own_exercise(client):
    (_, own), (_, other) = set_up(client, mode="test"), set_up(client)
    attempt = begin(client, own)
    answer(client, attempt, **ROOT | {"entropy": "0.652"})
    pages = [client.get(f"{made['teacher_url']}/attempts/{attempt['id']}") for made in (own, other)]
    assert ("natural logarithms" in pages[0].text, pages[1].status_code) == (True, 404)
