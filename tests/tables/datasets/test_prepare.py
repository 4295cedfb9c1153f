"""What a recipe makes of a table's columns."""

import pytest

from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.tables.datasets.prepare import prepare
from gaintree.tables.options import Limits
from tests.support import table_of
from tests.tables.reading import read


def with_column(name, cells, first=False):
    rows = [(name, "x", "y"), *((str(cell), "pq"[n % 2], "ab"[n % 2]) for n, cell in enumerate(cells))]
    return table_of(
        " / ".join("|".join(row if first else (row[1], row[0], row[2])) for row in rows), header=True
    )


def features(table, **recipe):
    return {feature.name: feature for feature in prepare(table, Recipe(**recipe)).model.features}


@pytest.mark.parametrize(
    ("name", "cells", "first", "identifier"),
    [
        ("name", "abcdefgh", False, True),
        ("name", "abcdefg", False, False),
        ("cabin", [f"c{n % 21}" for n in range(41)], False, True),
        ("cabin", [f"c{n % 21}" for n in range(42)], False, False),
        *((name, [31, 12, 77], False, True) for name in ("id", "No.", "编号", "PassengerId", "student_id")),
        *((name, [31, 12, 77], False, False) for name in ("paid", "age", "casino", "number of legs")),
        ("name", [*"abcdefgh", "?"], False, True),
        ("name", [*"abcdefg", "?"], False, False),
        ("name", "abcdefgha", False, False),
        ("Id", [31, 12, 31, 77, "?", 5], False, True),
        *(
            (name, [31, 12, 77], False, True)
            for name in ("학번", "번호", "Matrikelnummer", "学籍番号", "Roll number")
        ),
        ("编号", ["S01", "S02", "?", "S02", "S07"], False, True),
        ("Sample code number", [1017, 1017, 2040, 3311], True, True),
        ("shop_id", [31, 12, 31, 12], False, False),
        ("shop_id", "abab", False, False),
        ("heat index", [81, 95, 88, 81], False, False),
        ("NO", [0.53, 0.46, 0.71], False, False),
        ("", [31, 12, 77, 31], True, True),
        ("", ["Mazda", "Fiat", "Volvo"], True, True),
        ("Day", ["D1", "?", "D3"], True, True),
        ("n", [1, 2, 3, "?", 5, 6, 7, 8, 9], True, True),
        ("Day", ["D1", "D2", "D3"], True, True),
        ("Day", ["D1", "D2", "D3"], False, False),
        ("n", range(1, 9), True, True),
        ("n", range(8), True, True),
        ("n", range(1, 8), True, False),
    ],
)
def test_identifiers_are_left_out_unless_kept(name, cells, first, identifier):
    table = with_column(name, cells, first)
    name = name or "column 1"
    assert (name not in features(table)) == identifier
    assert name in features(table, keep=[name])


@pytest.mark.parametrize("names", [None, ["", "income", "buys"]])
def test_ages_in_a_file_with_no_header_are_a_feature(names):
    table = table_of("23|high|no / 35|low|yes / 41|high|yes / 19|low|no", header=False, names=names)
    assert features(table)["column 1"].numeric


def test_a_recipe_forgives_the_spelling_of_names():
    table = table_of("Id|Size|Legs|Note|Kind|Times / 7|10|2|p|a|1 / 9|20|4|q|b|2")
    exact = {"target": "Kind", "weight": "Times", "keep": ["Id"], "ignore": ["Note"]}
    exact |= {"nominal": ["Size"], "numeric": ["Legs"], "splits": [{"feature": "Legs"}]}
    loose = {"target": "KIND", "weight": " times", "keep": ["ＩＤ"], "ignore": ["note"]}
    loose |= {"nominal": ["size"], "numeric": ["legs"], "splits": [{"feature": "LEGS"}]}
    assert prepare(table, Recipe(**loose)).model == prepare(table, Recipe(**exact)).model


def test_class_counts_give_classes_spelled_as_in_the_table():
    table = table_of("sky|Go|Stay / sun|3|1 / rain|0|2")
    assert prepare(table, Recipe(class_counts=["go", "STAY"])).model.classes == ("Go", "Stay")


def test_an_exact_name_wins_and_one_that_fits_two_columns_is_refused():
    table = table_of("Age|AGE|kind / p|r|a / q|s|b", header=True)
    assert list(features(table, ignore=["AGE"])) == ["Age"]
    with pytest.raises(Refusal, match="could mean any of the columns Age, AGE"):
        features(table, ignore=["age"])


def test_the_last_feature_is_never_left_out():
    assert list(features(with_column("name", "abcdefgh"), ignore=["x"])) == ["name"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([1, 0, 1], ("0", "1")),
        ([1, 2, 3, 4, 5], None),
        (["1.0", "0.0"], None),
        ([10, 20], None),
    ],
)
def test_a_few_digits_branch_by_value(cells, values):
    assert features(with_column("n", cells))["n"].values == values


def test_the_recipe_settles_a_kind_either_way():
    assert features(with_column("n", [1, 0, 1]), numeric=["n"])["n"].numeric
    assert features(with_column("n", [20, 10]), nominal=["n"])["n"].values == ("10", "20")


def test_rows_without_a_target_are_counted_and_classes_keep_the_files_order():
    dataset = prepare(table_of("x|y / p|2 / q|? / p|0 / q|2"), Recipe())
    assert (dataset.model.classes, dataset.origin.tolist()) == (("2", "0"), [0, 2, 3])
    assert str(dataset.notes[0]) == "1 row has no target and is left out."


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ({"target": "colur"}, "Did you mean “colour”"),
        ({"ignore": ["zzz"]}, "Its columns are: colour, price, y"),
        ({"preset": "id3", "target": "price"}, "amounts"),
        ({"ignore": ["colour", "price"]}, "at least one column"),
        ({"nominal": ["price"], "numeric": ["PRICE"]}, "both"),
        ({"numeric": ["colour"]}, "red"),
        ({"target": "colour"}, "3 classes, and the limit is 2"),
    ],
)
def test_a_recipe_that_does_not_fit_is_refused(recipe, words):
    table = table_of("colour|price|y / red|1.5|a / blue|2.5|b / green|3.25|a")
    with pytest.raises(Refusal, match=words):
        prepare(table, Recipe(**recipe), Limits(max_classes=2))


def test_a_class_that_comes_late_is_kept_in_its_order():
    table = read("x,y\n" + "a,3\nb,1\n" * 300 + "a,2\n")
    assert prepare(table, Recipe()).model.classes == ("3", "1", "2")
