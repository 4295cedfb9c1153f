"""The exports that classify, run in the real thing and held against the product's answers."""

import ast
import datetime
import re

import pytest

from gaintree.classifying import predict_row
from gaintree.errors import Refusal
from gaintree.formats import routing
from gaintree.formats.opening import open_tree
from gaintree.formats.python import python
from gaintree.formats.rules import rules
from gaintree.formats.sql.query import sql
from tests.formats.export_cases import CASES, case
from tests.formats.running import in_postgres, in_sqlite, predictor
from tests.support import example, grown


def expected_of_sql(name):
    _tree, _rows, answers, missing = case(name)
    return [None if lacks_a_value else answer for answer, lacks_a_value in zip(answers, missing, strict=True)]


@pytest.mark.parametrize("name", CASES)
def test_python_answers_as_the_product_does(name):
    tree, rows, answers, _missing = case(name)
    assert list(map(predictor(tree), rows)) == pytest.approx(answers, abs=1e-12)


@pytest.mark.parametrize("name", CASES)
def test_sqlite_answers_as_the_product_does(name):
    assert in_sqlite(*case(name)[:2]) == pytest.approx(expected_of_sql(name), abs=1e-12)


@pytest.mark.parametrize("name", CASES)
def test_postgresql_answers_as_the_product_does(name, postgres_url):
    tree, rows = case(name)[:2]
    types = {"number": "float8", "date": "date", "datetime": "timestamp"}
    kinds = {f.name: types[f.notation.kind] if f.numeric else "text" for f in tree.inputs}
    assert in_postgres(postgres_url, tree, rows, kinds) == pytest.approx(expected_of_sql(name), abs=1e-12)


def test_a_category_may_come_as_a_number(postgres_url):
    tree = case("digits")[0]
    rows = [{"a": a, "b": b} for a in (0, 1.0, "2", "3.0", 7) for b in (1.5, 2, 2.0)]
    answers = [predict_row(tree, row)[0].prediction for row in rows]
    assert list(map(predictor(tree), rows)) == in_sqlite(tree, rows) == answers
    assert in_postgres(postgres_url, tree, rows, {"a": "float8", "b": "numeric"}) == answers


def test_a_number_may_come_as_text_and_what_is_unreadable_gets_no_answer():
    tree = grown("price|y / $5|low / $9|low / $100|high / $200|high", numeric=["price"]).tree
    rows = [{"price": text} for text in ("9", "100", "?", "cheap")]
    assert in_sqlite(tree, rows, "TEXT") == ["low", "high", None, None]
    assert [predictor(tree)({"Price": text}) for text in ("9", "$100")] == ["low", "high"]
    with pytest.raises(ValueError, match="cheap"):
        predictor(tree)(rows[-1])


SPELT = "city|y / New York|a / Élan|b / école|c / 家居|d / 1|e / Straße|f / St.|g / =x|h / a;=x|i"
SPELT += " / Rome|z / Rome|z"
SURE = [
    "New\nYork",
    "new \r\n York\n",
    "\tNew\xa0York",
    "家居\u3000",
    "STRASSE",
    "st",
    "Oslo",
    "居家",
    "7",
    "1.0",
]
UNSURE = ["New York.", "Ｎew York", "New\u200b York", f"New{' ' * 40}York", "New\u2003York", "élan", "ÉCOLE"]
UNSURE += ["E\u0301lan", "家居。", "1.00", "+1", "'=x", "St .", "a;'=x"]


def test_sql_reads_a_spelling_as_the_product_does_or_gives_no_answer(postgres_url):
    tree, rows = grown(SPELT, keep=["city"]).tree, [{"city": text} for text in SURE + UNSURE]
    right = [predict_row(tree, row)[0].prediction for row in rows]
    assert "".join(right[: len(SURE)]) == "aaadfgzzze"
    for found in (in_sqlite(tree, rows), in_postgres(postgres_url, tree, rows, {"city": "text"})):
        assert found[: len(SURE)] == right[: len(SURE)]
        assert [row for row, a, b in zip(rows, found, right, strict=True) if a not in (b, None)] == []


def test_python_reads_a_spelling_as_the_product_does_or_raises():
    tree = grown(SPELT, keep=["city"]).tree
    for row in ({"city": text} for text in SURE + UNSURE if "\u0301" not in text):
        assert predictor(tree)(row) == predict_row(tree, row)[0].prediction, row
    with pytest.raises(ValueError, match="cannot be sure"):
        predictor(tree)({"city": "E\u0301lan"})


def test_sql_does_not_take_thousands_for_a_fraction():
    tree = grown("m|y / 1,5|low / 2,5|low / 1.234,5|high / 2.345,5|high", numeric=["m"]).tree
    assert in_sqlite(tree, [{"m": "1.234"}, {"m": "1234"}], "TEXT") == [None, "high"]


def test_a_cut_below_its_bound_holds_in_every_export(postgres_url):
    tree = open_tree(b"{'d': {'<0.38': {'d': {'<0': 'a', '>=0': 'b'}}, '>=0.38': 'c'}}")
    rows = [{"d": value} for value in (-0.1, 0, 0.379, 0.38)]
    assert list(map(predictor(tree), rows)) == in_sqlite(tree, rows) == list("abbc")
    assert in_postgres(postgres_url, tree, rows, {"d": "float8"}) == list("abbc")


def test_sql_opens_with_its_columns_and_their_units():
    query = sql(grown("pct|y / 10%|a / 20%|a / 60%|b / 70%|b").tree)
    assert re.search(r'^--   "pct": a plain number.* 12% must be given as 12$', query, re.M)


def test_python_refuses_a_column_that_the_table_lacks():
    predict = predictor(grown(example("tennis")).tree)
    assert predict({"outlook": "Sunny", "Humidity": "High", "Day": "D1", "PlayTennis": "Yes"}) == "No"
    with pytest.raises(ValueError, match="no column 'Outlok'"):
        predict({"Outlok": "Sunny"})
    with pytest.raises(ValueError, match="twice"):
        predict({"Outlook": "Sunny", "outlook": "Rain"})


def test_python_has_the_syntax_of_3_9_and_imports_nothing():
    nodes = list(ast.walk(ast.parse(python(case("values")[0]), feature_version=(3, 9))))
    assert not any(isinstance(node, ast.Import | ast.ImportFrom) for node in nodes)
    annotations = [getattr(node, field, None) for node in nodes for field in ("annotation", "returns")]
    assert not any(isinstance(annotation, ast.BinOp) for annotation in annotations)  # str | None needs 3.10


def test_python_takes_dates_as_objects():
    tree = grown("day|y / 2024-01-01|a / 2024-01-03|b / 2024-01-01|a").tree
    assert [predictor(tree)({"day": datetime.date(2024, 1, day)}) for day in (1, 3)] == ["a", "b"]


def test_rules_have_their_support_and_accuracy():
    assert rules(grown("x|y / p|a / q|b / q|b / q|a").tree).split("\n\n")[1] == (
        "Rule 2 · support 3 of 4 rows (75%) · accuracy 66.7%\n  IF   x = q\n  THEN y = b"
    )
    assert "ALWAYS PlayTennis = Yes" in rules(grown(example("tennis"), max_depth=0).tree)


def test_exactly_one_rule_covers_a_row_and_gives_the_products_answer():
    tree = grown(example("iris")).tree
    listed = [
        re.findall(r"^  \w+ +(.+) (<=|>|=) (.+)$", rule, re.M) for rule in rules(tree).split("\n\n")[:-1]
    ]
    header, *lines = (line.split("\t") for line in example("iris").decode().splitlines())
    for row in (dict(zip(header, cells, strict=True)) for cells in lines):
        fired = [
            then[2]
            for *tests, then in listed
            if all((float(row[name]) <= float(cut)) == (sign == "<=") for name, sign, cut in tests)
        ]
        assert fired == [predict_row(tree, row)[0].prediction]


def test_a_name_cannot_add_a_line_to_the_rules():
    assert "  IF   two\\nlines\\r = plain\n" in rules(case("awkward")[0])


def test_an_export_that_cannot_hold_a_tree_says_so(monkeypatch):
    with pytest.raises(Refusal, match="Rename"):
        sql(grown("x|Prediction / p|a / q|b").tree)
    with pytest.raises(Refusal, match="NUL"):
        sql(open_tree(rb'{"x": {"p": "a\u0000"}}'))
    monkeypatch.setattr(routing, "LONGEST", 10_000)
    for write in (sql, rules):
        with pytest.raises(Refusal, match="too large"):
            write(case("deep")[0])
