"""What the options of a recipe are called: in a refusal, and by whoever names a column."""

import pytest

from gaintree import growing
from gaintree.engine.evaluation import cross_validation
from gaintree.errors import Refusal
from gaintree.tables.options import Limits
from tests.support import table_of
from webapp.actions import tables, trees
from webapp.actions.form_words import use_form_words
from webapp.storage.jobs import find_job

TABLE = "colour|price|kind / red|1.5|a / blue|2.5|b / green|3.25|a"
REFUSED = [
    ({"target": "price", "preset": "c45"}, ["c45", "cart", "nominal"], ["C4.5", "CART", "Categories"]),
    ({"criterion": "squared-error"}, ["squared-error", "numeric"], ["squared error", "Numbers"]),
    ({"cp": 0.1, "prune": "reduced-error"}, ["reduced-error"], ["reduced error"]),
    ({"cp": 0.1, "prune": "none"}, ["prune is"], ["Pruning"]),
    ({"validation": "other"}, ["validation-first"], ["validation first"]),
    ({"max_depth": -1}, ["max_depth"], ["Greatest depth"]),
    ({"preset": "c5"}, ["preset", "j48"], ["Algorithm", "J48"]),
    ({"ignore": ["price"], "keep": ["price"]}, ["ignore", "keep"], ["Leave out", "Keep"]),
    ({"class_counts": ["price"], "weight": "price"}, ["weight"], ["Column of counts"]),
]


@pytest.fixture
def on_page():
    use_form_words(True)
    yield
    use_form_words(False)


def refusal_of(given):
    with pytest.raises(Refusal) as refused:
        growing.training_data(table_of(TABLE), growing.each_target(given)[0], Limits())
    return refused.value.message


@pytest.mark.parametrize(("given", "codes", "words"), REFUSED)
def test_a_page_gets_the_forms_words_and_others_get_the_codes(on_page, given, codes, words):
    message = refusal_of(given)
    assert all(f"“{word}”" in message for word in words)
    assert not any(code in message for code in codes)
    use_form_words(False)
    assert all(code in refusal_of(given) for code in codes)


def test_ways_to_evaluate_are_called_as_on_the_form(on_page):
    with pytest.raises(Refusal, match="“Leave one out” and “Held-out share”"):
        cross_validation.check(cross_validation.Trial(leave_one_out=True, holdout=0.3))


def test_a_job_words_its_refusal_for_whoever_started_it(client, site, monkeypatch, on_page):
    table, given = client.upload(TABLE).json["id"], {"target": "price", "preset": "c45"}
    monkeypatch.setattr(trees, "QUICK_CELLS", 0)
    use_form_words(True)
    job = trees.grow(site, tables.find(site, table), given)
    client.settle(client.get(f"/api/jobs/{job.id}"))
    assert "“C4.5” is for classes" in find_job(site.database, job.id).refusal.message
    use_form_words(False)
    reply = client.settle(client.post("/api/trees", json={"table": table, **given}))
    assert "c45 is for classes" in reply.json["message"]


def test_a_name_in_another_case_gives_the_same_tree(client, site):
    table, tree = client.grow(TABLE, target="COLOUR", ignore=["Price"])
    assert trees.find(site, tree).recipe == {"target": "colour", "ignore": ["price"]}
    exact = {"table": table["id"], "target": "colour", "ignore": ["price"]}
    assert client.post("/api/trees", json=exact).json["id"] == tree


def test_the_tables_page_refuses_in_its_own_words_in_either_language(client):
    page = f"/d/{client.upload(TABLE).json['id']}"
    form = {"target": "1", "use0": "on", "preset": "c45"}
    assert "“C4.5” is for classes" in client.send(page, **form).text
    client.get("/?language=zh")
    assert "“C4.5” 用于分类" in client.send(page, **form).text
