"""A copy keeps the kinds of its columns, and every typed row."""

import random
from dataclasses import asdict

import numpy as np
import pytest

from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.tables.datasets.roles import roles
from gaintree.tables.editing import edited, pasted_rows, renamed, rows_to_edit
from gaintree.tables.options import Limits
from tests.support import example
from tests.tables.reading import contents, read
from tests.tables.test_random_tables import random_file

ARFF = "@relation r\n@attribute legs {4,2,0,8}\n@attribute y {b,B}\n@data\n2,B\n4,b\n?,b\n"
TABLES = {
    "a dash that is a value": ("hue,y / red,a / -,b / blue,b / ,a", {"not_missing": ["-"]}),
    "a question mark that is a value": ("hue,y / red,a / ?,b / ,a / red,b", {"not_missing": ["?"]}),
    "a header that looks like data": ("a,b / a,b / b,a / a,a", {"header": True}),
    "no header": ("x,y / 1,a / 2,b", {"header": False}),
    "ages with no header": ("23,a / 35,b / 41,a / 19,b", {"names": ["", "y"], "header": False}),
    "spellings kept apart": ("sky,y / Sun,a / sun,b / rain,a", {"merge": "none"}),
    "typos as text": ("n,y / 1,a / 2,b / 3,a / 4,b / 5O,a", {"typos": "text"}),
    "a last row that is no total": ("k,n / a,1 / b,2 / Total,3", {"totals": False}),
    "thousands": ("n;y / 1.234,5;a / 1,234;b / -999;a", {"missing": ["-999"]}),
    "units and dates": ("p,d,y / -$3.50,31.01.2024,a / $12.00,01.02.2024,b", {}),
    "codes": ("k,y / 007,a / 010,b", {}),
    "a guarded formula": ("k,y / ''=1,a / '=2,b", {}),
    "a row of nothing": ("k,y / p,a / ?,? / q,b", {}),
    "declared": (ARFF, {}),
}


def assert_unchanged_by_editing(table):
    copy = edited(table, rows_to_edit(table), Limits())
    np.testing.assert_equal([*map(asdict, copy.columns)], [*map(asdict, table.columns)])
    assert roles(copy, Recipe()) == roles(table, Recipe())


def with_rows(table, text):
    return contents(edited(table, rows_to_edit(table) + pasted_rows(text, table), Limits()))


@pytest.mark.parametrize(("text", "options"), TABLES.values(), ids=TABLES)
def test_a_copy_with_no_change_is_the_same_table(text, options):
    assert_unchanged_by_editing(read(text, **options))


def test_so_is_a_copy_of_a_random_table():
    rng = random.Random(5)
    for _ in range(25):
        assert_unchanged_by_editing(read(random_file(rng)[0]))


@pytest.mark.parametrize("sign", [" ", "   ", "\t", ",", ", ", "，", ";", "\u3000"])
def test_a_typed_row_is_cut_at_any_separator(sign):
    columns = with_rows(
        read(example("tennis")), sign.join(["D15", "sunny", "Hot", "High", "Weak", "Yes"]) + "\r\n"
    )
    assert [cells[14:] for cells in columns.values()] == [
        ["D15"],
        ["Sunny"],
        ["Hot"],
        ["High"],
        ["Weak"],
        ["Yes"],
    ]


@pytest.mark.parametrize(
    "line", ["light rain 3 go", "light rain,go", "sun\tgo", "Source: my garden, 2024", "x" * 200_000]
)
def test_a_line_that_is_no_row_is_refused_by_its_number(line):
    with pytest.raises(Refusal, match="Line 3 of the pasted rows"):
        pasted_rows(f"sun,1,go\n\n{line}", read("sky,wind,y / sun,1,go / rain,2,stay"))


def test_pasted_rows_may_have_the_header_quotes_and_empty_cells():
    table = read("sky,wind,y / sun,1,go / rain,2,stay")
    assert pasted_rows('Sky,wind,y\n"rain, light",3,go\n\t\tgo', table) == [
        ["rain, light", "3", "go"],
        ["", "", "go"],
    ]


def test_a_pasted_header_gives_the_order_or_is_refused():
    table = read("sky,wind,y / sun,1,go / rain,2,stay")
    assert pasted_rows("wind,Y,sky\n3,go,fog", table) == [["fog", "3", "go"]]
    with pytest.raises(Refusal, match="looks like a header"):
        pasted_rows("outlook,wind,y\nfog,3,go", table)
    assert pasted_rows("a,b", read("a,b / a,b / b,a / a,a", header=True)) == [["a", "b"]]


def test_a_point_is_asked_about_where_the_file_marked_thousands_with_one():
    table = read("price;y / 1.200;a / 2.300,50;b / 900;a")
    with pytest.raises(Refusal, match=r"in row 4, can be read in two ways. Write 1500 or 1\.5000"):
        with_rows(table, "1.500;b")
    assert with_rows(table, "1.500,25;b\n1.5;a\n0.125;a")["price"][3:] == [1500.25, 1.5, 0.125]


def test_declared_values_do_not_outlive_an_edit_that_hides_some():
    table = read("@relation r\n@attribute who {Ann,Bob,Cy}\n@attribute y {p,q,r}\n@data\nAnn,p\nBob,q\n")
    copy = edited(table, [["A", "p"], ["Bob", "q"]], Limits())
    assert [column.values for column in copy.columns] == [("Bob", "A"), ("p", "q", "r")]


def test_new_cells_are_read_as_their_column_was():
    table = read("kg;hue;y / 1234,5;red;a / 2,5;-;b / 3;blue;a")
    columns = with_rows(table, "1.234;-;A\n36,5;Teal;b\nNA;teal;?")
    assert [cells[3:] for cells in columns.values()] == [
        [1.234, 36.5, None],
        [None, "Teal", "Teal"],
        ["a", "b", None],
    ]


def test_a_word_among_numbers_is_refused_with_its_row():
    with pytest.raises(Refusal, match="“hot” in “t”, in row 4, is not a number"):
        edited(read("t,y / 70,a / 85,b"), [["70", "a"], ["", ""], ["85", "b"], ["hot", "a"]], Limits())


def test_a_column_changes_its_kind_only_as_a_whole():
    words = edited(read("t,y / 70,a / 85,b"), [["cool", "a"], ["hot", "b"]], Limits())
    numbers = edited(words, [["1.234", "a"], ["85", "b"]], Limits())
    assert (contents(words)["t"], contents(numbers)["t"]) == (["cool", "hot"], [1.234, 85])


def test_renaming_keeps_the_cells_and_numbers_a_repeated_name():
    table = renamed(read(ARFF), ["y", ""])
    assert contents(table) == {"y": ["2", "4", None], "y (2)": ["B", "b", "b"]}
