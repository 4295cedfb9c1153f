"""Rows to classify are read as the table was."""

import numpy as np
import pytest

from gaintree.engine.model import UNSEEN, Feature, Model
from gaintree.engine.recipe import Recipe
from gaintree.errors import Refusal
from gaintree.tables.datasets.conversion import as_nominal
from gaintree.tables.datasets.matching import encode_records, read_rows
from gaintree.tables.options import Limits, Reading
from gaintree.tables.table import NumericColumn
from tests.tables.reading import as_bytes, contents, read

MISSING_MARK = np.nan


def model_of(text, nominal=(), ignore=(), **options):
    *columns, target = read(text, **options).columns
    features = tuple(
        Feature(
            column.name,
            None
            if isinstance(column, NumericColumn) and column.name not in nominal
            else as_nominal(column).values,
            getattr(column, "notation", None),
        )
        for column in columns
        if column.name not in ignore
    )
    return Model(target.name, target.values, features, (*(c.name for c in columns), target.name), Recipe())


WEATHER = model_of("id,sky,cm,y / a,sun,1.5,go / b,light rain,2,stay", ignore=["id"])


def rows(text, model=WEATHER, needed=(0, 1), **options):
    return read_rows(as_bytes(text), model, needed, Reading(**options), Limits())


@pytest.mark.parametrize(
    ("cells", "given", "meant"),
    [
        (
            "sun|rain",
            [" RAIN.", "ｓｕｎ", "snow", None, "", "?", "NA"],
            [1, 0, UNSEEN, MISSING_MARK, MISSING_MARK, MISSING_MARK, MISSING_MARK],
        ),
        ("NA|EU", ["NA"], [0]),
        ("AA|Aa", ["Aa", "AA", "aa"], [1, 0, UNSEEN]),
        ("Y|N", ["n"], [1]),
        ("FALSE|TRUE", [True, False, "true"], [1, 0, 1]),
        ("1|few|many", [1, 1.0, "1.0", 2], [0, 0, 0, UNSEEN]),
        ("1.5|2", [3, "0.25", " 4 ", "NA", None, 1.234], [3, 0.25, 4, MISSING_MARK, MISSING_MARK, 1.234]),
        ("125K|70K", ["80K", 90, "85"], [80, 90, 85]),
        ("1.234,5|2", ["1.234"], [1234]),
        ("1.234,5|2", [1.234], [1.234]),
        ("36,5|37", ["1,234"], [1.234]),
        ("36,5|37", ["1.234"], [1.234]),
        ("1/31/1970|2/1/1970", ["01/02/1970", "1970-01-05"], [1, 4]),
        ("31/1/1970|2/1/1970", ["01/02/1970"], [31]),
    ],
)
def test_records(cells, given, meant):
    model = model_of(" / ".join(["x\ty", *(f"{cell}\tgo" for cell in cells.split("|"))]))
    np.testing.assert_equal(encode_records([{"X ": value} for value in given], model, [0])[:, 0], meant)


def test_numbers_used_as_categories():
    model = model_of("fins,y / 1,yes / 0,no", nominal=["fins"])
    given = [1, 1.0, "1", "0.0", "１", 2, "many"]
    assert encode_records([{"fins": x} for x in given], model, [0])[:, 0].tolist() == [
        1,
        1,
        1,
        0,
        1,
        UNSEEN,
        UNSEEN,
    ]


def test_the_tables_missing_marks_hold_for_rows():
    model = model_of("cm,y / 1,a / -999,b / 2,a", missing=["-999"])
    np.testing.assert_equal(encode_records([{"cm": -999}, {"cm": 3}], model, [0]), [[MISSING_MARK], [3]])


def test_only_needed_features_are_read():
    matrix = encode_records([{"sky": "sun", "cm": "tall", "y": "go"}, {}], WEATHER, [0])
    np.testing.assert_equal(matrix, [[0, MISSING_MARK], [MISSING_MARK, MISSING_MARK]])


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"skye": "sun"}, "Row 2: .* “skye”. Did you mean “sky”"),
        ({"cm": "tall"}, "“tall” in “cm”, in row 2"),
        ({"cm": "3 kg"}, "“3 kg”"),
        ({"cm": True}, "“true”"),
        ({"cm": float("inf")}, "“inf”"),
        ({"cm": 1, "CM": 2}, "twice"),
    ],
)
def test_bad_records(record, message):
    with pytest.raises(Refusal, match=message):
        encode_records([{"cm": 1}, record], WEATHER, [0, 1])


def test_a_date_that_reads_both_ways_is_refused():
    with pytest.raises(Refusal, match="two ways"):
        encode_records([{"day": "01/02/2024"}], model_of("day,y / 2024-01-31,a / 2024-02-01,b"), [0])


@pytest.mark.parametrize(
    "text",
    [
        "sky,cm / light rain,3",
        "New rows /  / CM;note;Sky / 3,0;x;Light Rain",
        "light rain,3",
        "c,light rain,3",
        "c,light rain,3,stay",
        "c,light rain,3,",
    ],
)
def test_a_file_by_name_or_by_position(text):
    matrix = rows(text).matrix
    assert (matrix.tolist(), matrix.dtype, matrix.flags.c_contiguous) == ([[1, 3]], np.float64, True)


def test_a_file_of_one_column():
    assert rows("sky / light rain / light rain / light rain", needed=[0]).matrix[:, 0].tolist() == [1, 1, 1]


def test_a_files_own_cells_pass_through():
    table = rows("sky;cm;when / Sun;1,5;01/02/2024 / sun;2;- / sun;2;03/04/2024").table
    assert contents(table) == {
        "sky": ["Sun", "sun", "sun"],
        "cm": [1.5, 2, 2],
        "when": ["01/02/2024", "-", "03/04/2024"],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sky,mm / sun,1", "lacks the column “cm”"),
        ("sky,cm /  / sun,1 / sun,tall", "“tall” in “cm”, on line 4"),
        ("a,b,c,d,e", "Add a header"),
    ],
)
def test_bad_files(text, message):
    with pytest.raises(Refusal, match=message):
        rows(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sky,cms / sun,1", "It has “cms”. Did you mean “cm”"),
        ("skye,cms / sun,1", "It has “skye”. Did you mean “sky”"),
        ("sky;cm / sun;1,250 / sun;2,125", "on line 2, can be read in two ways"),
        ("sky\tcm / sun\t1\tgo / light rain\t2\tstay", "Line 2 is too long"),
        ("sky,cm / sun,1,go / light rain,2,stay", "Line 2 is too long"),
    ],
)
def test_files_that_would_be_misread(text, message):
    with pytest.raises(Refusal, match=message):
        rows(text)


def test_the_decimal_mark_of_a_file():
    assert rows("sky;cm / sun;1,250", decimal="comma").matrix[0, 1] == 1.25
    assert rows('sky,cm / sun,"1,250"').matrix[0, 1] == 1250


def test_a_fraction_beside_percentages_is_refused():
    with pytest.raises(Refusal, match=r"“0\.85”"):
        rows("p,n / 0.85,a / 85%,b", model_of("p,y / 10%,a / 90%,b"), [0])


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"cm": "tall"}, "“tall” in “cm” is not a number such as 12.5."),
        ({"skye": "sun"}, "The table has no column “skye”. Did you mean “sky”?"),
    ],
)
def test_a_single_row_has_no_number(record, message):
    with pytest.raises(Refusal) as caught:
        encode_records([record], WEATHER, [0, 1])
    assert str(caught.value) == message


def test_dates_start_with_their_year_if_the_tables_did():
    model = model_of("day,y / 24/01/05,go / 24/02/13,stay", dates="year-first")
    assert (
        rows("day / 24/03/04", model, [0]).matrix.tolist()
        == rows("day / 2024-03-04", model, [0]).matrix.tolist()
    )
