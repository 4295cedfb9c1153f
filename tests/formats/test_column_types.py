"""Each kind of feature, kept in each type that a database or a Python program has for it."""

import datetime
from importlib.util import find_spec

import numpy as np
import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from gaintree.classifying import predict_row
from gaintree.engine.recipe import Recipe
from gaintree.formats.opening import open_tree
from gaintree.growing import grow_tree, training_data
from gaintree.tables.options import Limits
from tests.formats.running import in_postgres, in_sqlite, predictor
from tests.support import example, grown, unavailable
from tests.tables.reading import read

DAYS = ["2024-02-29", "2024-03-01", "2024-03-02"]
TIMES = ["2024-03-01 00:00:00", "2024-03-01 14:30:00", "2024-03-01 14:30:01"]
TEXT, WHOLE = ["text", "varchar(40)", "char(40)"], ["smallint", "integer", "bigint"]
FRACTIONAL = ["real", "double precision", "numeric", "numeric(12, 3)"]
STAMPS = ["timestamp", "timestamp(3)", "timestamptz"]
CUTS, CATEGORIES = {"numeric": ["x"]}, {"nominal": ["x"]}
# The cells of a table, how it is read, the same cells as a database is given them, and its types for them.
KINDS = {
    "fractions": (["-0.1", "0.6", "0.7"], CUTS, None, FRACTIONAL + TEXT),
    "bins": (["0", "0.6", "1.2"], CUTS | {"bins": "width:4"}, None, FRACTIONAL + TEXT),
    "whole numbers": (["-1", "0", "30000"], CUTS, None, WHOLE + FRACTIONAL + TEXT),
    "prices": (["$0.6", "$12", "$1234.5"], CUTS, ["0.6", "12", "1234.5"], ["money", *FRACTIONAL]),
    "0 and 1 as numbers": (["0", "1"], CUTS, None, ["boolean", *WHOLE, *FRACTIONAL, *TEXT]),
    "0 and 1": (["0", "1"], CATEGORIES, None, ["boolean", "bit", *WHOLE, *FRACTIONAL, *TEXT]),
    "no and yes": (["No", "Yes"], {}, ["0", "1"], ["boolean", "bit", "real", *WHOLE]),
    "false and true": (["FALSE", "TRUE"], {}, ["0", "1"], ["boolean", *WHOLE]),
    "否 and 是": (["否", "是"], {}, ["0", "1"], ["boolean", *WHOLE]),
    "words": (["sad", "so so", "glad"], {}, None, ["mood", *TEXT]),
    "codes": (["0", "10", "200"], CATEGORIES, None, WHOLE + FRACTIONAL + TEXT),
    "sizes": (["0.6", "1.5", "10"], CATEGORIES, None, FRACTIONAL + TEXT),
    "times of day": (["8:00", "09:30", "11:00"], {}, None, ["time", "interval", *TEXT]),
    "days": (DAYS, {}, None, ["date", *STAMPS, *TEXT]),
    "days, at midnight": (DAYS, {}, [f"{day} 00:00:00" for day in DAYS], STAMPS + TEXT),
    "days, at night": (DAYS, {}, [f"{day}T23:59:59.5" for day in DAYS], STAMPS + TEXT),
    "days as categories": (DAYS, CATEGORIES, [f"{day} 00:00:00" for day in DAYS], ["date", *STAMPS, *TEXT]),
    "times": (TIMES, {}, None, STAMPS + TEXT),
    "times in UTC": (TIMES, {}, [f"{time.replace(' ', 'T')}.000000Z" for time in TIMES], STAMPS + TEXT),
    "times as categories": (TIMES, CATEGORIES, None, STAMPS + TEXT),
}


def tree_of(cells, missing=None, **options):
    """It answers a for the first cell, b for the second, and so on."""
    rows = [f"{cell}|{label}" for cell, label in zip(cells, "abc", strict=False)]
    table = read("\n".join(["x|y", *rows * 3]).replace("|", "\t").encode(), missing=missing)
    return grow_tree(training_data(table, Recipe(**options), Limits(), None)).tree


def rows_of(cells):
    return [{"x": cell} for cell in cells]


def in_zone(url, zone):
    return make_conninfo(url, options=f"-c TimeZone={zone}")


@pytest.fixture(scope="module")
def url(postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as database:
        database.execute("CREATE TYPE mood AS ENUM ('sad', 'so so', 'glad')")
        yield in_zone(postgres_url, "UTC")
        database.execute("DROP TYPE mood")


@pytest.mark.parametrize("kind", KINDS)
def test_sql_answers_whatever_the_type_of_the_column(kind, url):
    cells, options, given, types = KINDS[kind]
    tree, rows = tree_of(cells, **options), rows_of([*(given or cells), None])
    right = {name: [*"abc"[: len(cells)], None] for name in types}
    assert {name: in_postgres(url, tree, rows, {"x": name}) for name in types} == right
    assert {name: in_sqlite(tree, rows, name) for name in types} == right


@pytest.mark.parametrize("kind", [*FRACTIONAL, "text"])
def test_a_number_on_a_threshold_is_not_above_it(kind, url):
    tree = grown(example("iris"), preset="j48").tree
    header, *lines = (line.split("\t")[:-1] for line in example("iris").decode().splitlines())
    rows = [dict(zip(header, cells, strict=True)) for cells in lines]
    right = [predict_row(tree, row)[0].prediction for row in rows]
    assert in_postgres(url, tree, rows, dict.fromkeys(header, kind)) == in_sqlite(tree, rows, kind) == right


def test_no_digit_of_a_number_is_lost(url):
    tree = open_tree(b"{'x': {'<= 0.3': 'a', '> 0.3': 'b'}}")
    rows = rows_of([0.3, 0.1 + 0.2, 1e-300, 1e300])
    assert in_postgres(url, tree, rows, {"x": "float8"}) == in_sqlite(tree, rows) == list("abab")


def test_what_is_no_number_gets_no_answer(url):
    tree = tree_of(["1", "5", "-999"], missing=["-999"], **CUTS)
    rows = rows_of(["", "?", "-", "NaN", "Infinity", "1,234", "5 kg", "-999", "-999.0"])
    assert set(in_postgres(url, tree, rows, {"x": "text"}) + in_sqlite(tree, rows, "text")) == {None}
    assert in_sqlite(tree, rows_of(["5-10", "1.2.3"])) == [None, None]


def test_a_boolean_is_not_taken_for_a_new_category(url):
    tree, rows = tree_of(["female", "male"]), rows_of([False, True])
    assert in_postgres(url, tree, rows, {"x": "boolean"}) == in_sqlite(tree, rows) == [None, None]
    with pytest.raises(ValueError, match="which category True is"):
        predictor(tree)({"x": True})


def test_a_day_is_the_local_one_and_a_time_in_another_zone_gets_no_answer(url):
    local, kinds = in_zone(url, "Asia/Shanghai"), {"x": "timestamptz"}
    assert in_postgres(local, tree_of(DAYS), rows_of(DAYS), kinds) == list("abc")
    assert in_postgres(local, tree_of(TIMES), rows_of(TIMES), kinds) == [None] * 3
    with pytest.raises(ValueError, match="with no zone or in UTC"):
        predictor(tree_of(TIMES))({"x": datetime.datetime.fromisoformat(f"{TIMES[0]}+08:00")})


def test_a_part_of_a_second_counts(url):
    tree = open_tree(b"{'x': {'<= 2024-03-01 14:30:00': 'a', '> 2024-03-01 14:30:00': 'b'}}")
    rows = rows_of(f"2024-03-01 14:{rest}" for rest in ("29:59.9", "30", "30:00.000", "30:00.001"))
    assert [predict_row(tree, row)[0].prediction for row in rows] == list("aaab")
    assert list(map(predictor(tree), rows)) == in_sqlite(tree, rows) == list("aaab")
    assert in_postgres(url, tree, rows, {"x": "timestamp"}) == list("aaab")


def test_a_day_that_stands_for_a_missing_value_gets_no_answer(url):
    tree = tree_of([*DAYS[:2], "1900-01-01"], missing=["1900-01-01"])
    assert in_postgres(url, tree, rows_of(["1900-01-01", DAYS[1]]), {"x": "timestamp"}) == [None, "b"]


def boolean(text):
    return text == "1"


def numpy_boolean(text):
    return np.bool_(text == "1")


def in_nanoseconds(text):
    return np.datetime64(text, "ns")


BOOLEANS = [boolean, numpy_boolean, int, float, np.int8]
MOMENTS = [str, datetime.datetime.fromisoformat, np.datetime64, in_nanoseconds]
PYTHON_TYPES = {
    "fractions": [float, np.float16, np.float32, np.float64],
    "whole numbers": [int, np.int16, np.int64],
    "words": [np.str_],
    "times of day": [lambda text: datetime.time.fromisoformat(text.zfill(5))],
    "sizes": [float, np.float32],
    **dict.fromkeys(["0 and 1 as numbers", "0 and 1", "no and yes", "false and true"], BOOLEANS),
    "days": [datetime.date.fromisoformat, *MOMENTS],
    **dict.fromkeys(["days, at night", "days as categories", "times", "times as categories"], MOMENTS),
    "times in UTC": MOMENTS[:2],
}


@pytest.mark.parametrize("kind", PYTHON_TYPES)
def test_python_answers_whatever_the_type_of_the_value(kind):
    cells, options, given, _types = KINDS[kind]
    predict = predictor(tree_of(cells, **options))
    for convert in PYTHON_TYPES[kind]:
        assert [predict({"x": convert(cell)}) for cell in given or cells] == [*"abc"[: len(cells)]], convert
    for missing in (np.float32("nan"), np.datetime64("NaT", "s"), np.ma.masked):
        assert predict({"x": missing}) == predict({})


@pytest.mark.parametrize(
    ("kind", "dtype"),
    [
        ("fractions", "Float64"),
        ("whole numbers", "Int64"),
        ("no and yes", "boolean"),
        ("words", "string"),
        ("words", "category"),
        ("days, at night", "datetime64[ns]"),
        ("times", "datetime64[ns, UTC]"),
    ],
)
def test_python_takes_the_rows_of_a_data_frame(kind, dtype):
    if find_spec("pandas") is None:
        unavailable("pandas is not installed.")
    import pandas as pd

    cells, options, given, _types = KINDS[kind]
    predict = predictor(tree_of(cells, **options))
    values = [False, True] if dtype == "boolean" else given or cells
    frame = pd.DataFrame({"x": pd.Series([*values, None], dtype=dtype)})
    right = [*"abc"[: len(cells)], predict({})]
    assert frame.apply(predict, axis=1).tolist() == list(map(predict, frame.to_dict("records"))) == right
