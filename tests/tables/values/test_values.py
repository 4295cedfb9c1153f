"""What cells mean: numbers, dates, missing values and categories."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from gaintree.engine.model import Notation
from gaintree.engine.notation import show_number, show_numbers
from gaintree.errors import Refusal
from gaintree.tables.cells import cells
from gaintree.tables.datasets.conversion import as_nominal, as_numeric
from gaintree.tables.table import NumericColumn
from tests.tables.reading import codes, contents, read, refusal


def column(written: str, sign: str = "\t") -> str:
    """A table whose column `x` has these cells, given with `|` between them."""
    return "\n".join([f"x{sign}y", *(f"{cell}{sign}go" for cell in written.split("|"))])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1|-2.5|+3|1e3|.5", [1, -2.5, 3, 1000, 0.5]),
        ("36,5|37|-0,25", [36.5, 37, -0.25]),
        ("1,234.5|12,000|7", [1234.5, 12000, 7]),
        ("1.234,5|12.000|7", [1234.5, 12000, 7]),
        ("1\xa0234,5|12 000|1'000", [1234.5, 12000, 1000]),
        ("1.234|2.345", [1.234, 2.345]),
        ("−3|(4.5)|–6|１２．５", [-3, -4.5, -6, 12.5]),
        ("$12|-$5.50|$1,000", [12, -5.5, 1000]),
        ("$-3.50|$(4.50)|$ (1,000.00)|- $2|$+6|$–7", [-3.5, -4.5, -1000, -2, 6, -7]),
        ("$(3|$4)|($(5)|+(6)", ["$(3", "$4)", "($(5)", "+(6)"]),
        ("€.5|€12.|€1.5e3|€12.-", [0.5, 12, 1500, 12]),
        ("12%|5.5 %|0", [12, 5.5, 0]),
        ("125K|70k", [125, 70]),
        ("3万|4.5万", [3, 4.5]),
        ("12 kg|13kg|14", [12, 13, 14]),
        ("2 years|1 year|3 years", [2, 1, 3]),
        ("1||?|NA|n/a|NaN|null|-|#N/A|2", [1, *[None] * 8, 2]),
        ("007|012|100", ["007", "012", "100"]),
        ("12345678901234567890|12345678901234567891", ["12345678901234567890", "12345678901234567891"]),
        ("1st|2nd|3rd", ["1st", "2nd", "3rd"]),
        ("0-10|10-30|>60", ["0-10", "10-30", ">60"]),
        ("10²|10³", ["10²", "10³"]),
        ("2|3|4|5more|5more|5more|2|3|4", ["2", "3", "4", "5more", "5more", "5more", "2", "3", "4"]),
        ("2024-01-31|2024/2/1|2024年2月3日", ["2024-01-31", "2024-02-01", "2024-02-03"]),
        ("01.02.2024|03.04.24", ["2024-02-01", "2024-04-03"]),
        ("31/01/2024|01/02/2024", ["2024-01-31", "2024-02-01"]),
        ("1/31/24|1/2/99|", ["2024-01-31", "1999-01-02", None]),
        (
            "31 Jan 2024|1-Feb-24|March 3rd, 2024|4. März 2024",
            ["2024-01-31", "2024-02-01", "2024-03-03", "2024-03-04"],
        ),
        ("1/31/2024 2:30 PM|2/1/2024 12:05 AM", ["2024-01-31 14:30:00", "2024-02-01 00:05:00"]),
        ("2024-01-05T10:00:00+02:00|2024-01-05", ["2024-01-05 08:00:00", "2024-01-05 00:00:00"]),
        ("NA|EU|None|?", ["NA", "EU", "None", None]),
        ("red|-|blue", ["red", None, "blue"]),
        ("+|-|0x", ["+", "-", "0x"]),
        ("yes|-", ["yes", "-"]),
        ("Sun| sun|sun.|ＳＵＮ|sun|rain", ["sun"] * 5 + ["rain"]),
        ("Rain|rain", ["Rain", "Rain"]),
        ("Zoë|Zoe\u0308|no\xa0lenses|no  lenses\u200b", ["Zoë", "Zoë", "no lenses", "no lenses"]),
        ("AA|Aa|aa|ａａ", ["AA", "Aa", "aa", "aa"]),
        ("是|是。|否", ["是", "是", "否"]),
    ],
)
def test_cells(written, meant):
    assert contents(read(column(written)))["x"] == meant


@pytest.mark.parametrize(("late", "meant"), [("NA", None), (" 7 ", 7), ("1,000", 1000), ("007", "007")])
def test_a_cell_far_down_counts(late, meant):
    assert contents(read(column("1.5|" * 300 + late)))["x"][-1] == meant


def test_many_different_values_are_tidied_too():
    names = [f"name {number}" for number in range(200)]
    assert contents(read(column("|".join([*names, " Name  7"]))))["x"] == [*names, "name 7"]


def test_numbers_are_shown_as_they_were_written():
    table = read("a;b;c / 0.460;$12;5 kg / 0.500;$3.5;")
    assert [cells(each, np.array([1, 0])) for each in table.columns] == [
        ["0.500", "0.460"],
        ["$3.5", "$12"],
        ["", "5 kg"],
    ]
    numbers = np.array([-0.0, 100, 0.1 + 0.2, 1e-5, 1e-12, 1e17, 1e22])
    assert show_numbers(numbers, Notation(suffix="K")) == [
        show_number(n, Notation(suffix="K")) for n in numbers
    ]


@pytest.mark.parametrize(
    ("text", "field", "meanings"),
    [
        (column("1,234|5"), "decimal", {"point": 1234, "comma": 1.234}),
        (column("1.234|5", ";"), "decimal", {"point": 1.234, "comma": 1234}),
        (column("01/02/2024|03/04/2024"), "dates", {"day-first": "2024-02-01", "month-first": "2024-01-02"}),
    ],
)
def test_what_reads_both_ways_is_asked(text, field, meanings):
    assert refusal(text).field == field
    assert "line 2" in str(refusal(text))
    assert {choice: contents(read(text, **{field: choice}))["x"][0] for choice in meanings} == meanings


def test_other_columns_settle_what_reads_both_ways():
    table = read("a;b;c;d / 1.234;1,5;01/02/2024;1/31/2024 / 2.345;2,25;03/04/2024;2/1/2024")
    assert (contents(table)["a"][0], contents(table)["c"][0]) == (1234, "2024-01-02")
    assert (table.decided.decimal, table.decided.dates, codes(table)) == (
        "comma",
        "month-first",
        ["read-as"] * 2,
    )


@pytest.mark.parametrize("typo", ["12O", "#DIV/0!", "inf", "1e999", "about 12", "1.2.3"])
@pytest.mark.parametrize("rows", [4, 300])
def test_typos_among_numbers(typo, rows):
    text = column("|".join([*map(str, range(100, 100 + rows)), typo]))
    assert refusal(text).field == "typos"
    assert f"“{typo}” on line {rows + 2}" in str(refusal(text))
    assert contents(read(text, typos="missing"))["x"][-2:] == [99 + rows, None]
    assert contents(read(text, typos="text"))["x"][-2:] == [str(99 + rows), typo]


@pytest.mark.parametrize("written", ["3万|5万|4万|8000", "2024-01-01|2024-01-02|2024-01-03|2024-02-30"])
def test_other_scales_and_impossible_dates_are_typos(written):
    assert "line 5" in str(refusal(column(written)))


def test_marks_and_merging_can_be_changed():
    assert contents(read(column("1|-999|2"), missing=["-999"]))["x"] == [1, None, 2]
    assert codes(read(column("NA|EU"))) == ["marks-kept"]
    assert contents(read(column("NA|EU"), missing=["NA"]))["x"] == [None, "EU"]
    assert contents(read(column("a|-|b|?"), not_missing=["-", "?"]))["x"] == ["a", "-", "b", "?"]
    assert codes(read(column("Sun|sun"))) == ["values-merged"]
    assert contents(read(column("Sun|sun"), merge="none"))["x"] == ["Sun", "sun"]
    assert codes(read(column("Y|y|N"))) == ["codes-kept-apart"]
    assert contents(read(column("Y|y|N"), merge="all"))["x"] == ["Y", "Y", "N"]


def test_numbers_as_categories():
    nominal = as_nominal(read(column("10K|?|2K|10K|-0K|0K")).columns[0])
    assert (nominal.values, nominal.codes.tolist()) == (("0K", "2K", "10K"), [2, -1, 1, 2, 0, 0])


def test_categories_as_numbers():
    numeric = as_numeric(read(column("007|?|NA|012")).columns[0])
    np.testing.assert_equal(numeric.numbers, [7, np.nan, np.nan, 12])
    with pytest.raises(Refusal, match="“few”, “many”"):
        as_numeric(read(column("1|few|many")).columns[0])


@pytest.mark.parametrize("decimals", [None, 2, 8])
def test_cells_are_shown_as_single_numbers_are(decimals):
    rng, notation = np.random.default_rng(0), Notation(prefix="$", suffix="K")
    numbers = rng.integers(-999, 999, 500) * 10.0 ** rng.integers(-12, 23, 500)

    def one(number):
        fixed = f"{number:.{decimals or 0}f}"
        return f"${fixed}K" if decimals and float(fixed) == number else show_number(number, notation)

    column = NumericColumn("x", np.append(numbers, np.nan), notation, decimals=decimals)
    assert cells(column, np.arange(501)) == [*map(one, numbers), ""]


def test_many_moments_are_read_as_few_are():
    moments = [str(datetime(1960, 1, 1) + timedelta(seconds=1_234_567 * step)) for step in range(500)]
    assert contents(read(column("|".join([*moments, "?"]))))["x"] == [*moments, None]
    assert "line 502" in str(refusal(column("|".join([*moments, "2023-02-30 10:00:00"]))))


def test_spellings_are_merged_among_many_values():
    values = [f"item {number}" for number in range(500)]
    table = read(column("|".join([*values, "Item  7.", "ｉtem 8", "?", "-", "item 7"])))
    assert contents(table)["x"] == [*values, "item 7", "item 8", None, None, "item 7"]
