"""xlsx, xls, ods and ARFF."""

import io
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from tests.tables.reading import codes, contents, read, refusal
from webapp.tables.options import Limits

WEATHER = [["sky", "y"], ["sun", "go"], ["rain", "stay"]]


def workbook(change=None, corner=(0, 0), **sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(corner[0] + at, corner[1], row)
        if change:
            change(sheet)
    return content.getvalue()


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_files_saved_by_libreoffice(ending):
    assert contents(read(Path(__file__).with_name("files").joinpath(f"small.{ending}").read_bytes())) == {
        "sky": ["sun", "rain"],
        "day": ["2024-03-01", "2024-03-15"],
        "cm": [1.234, 2],
        "ok": ["TRUE", "FALSE"],
        "y": ["go", "晴"],
    }


def test_cells_of_a_sheet():
    rows = [
        ["Title"],
        [],
        ["code", "n", "day", "y"],
        ["007", 0.1 + 0.2, date(2024, 2, 1), "a\nb"],
        [12, 1, None, True],
    ]
    assert contents(read(workbook(corner=(2, 1), data=rows))) == {
        "code": ["007", "12"],
        "n": [0.3, 1],
        "day": ["2024-02-01", None],
        "y": ["a b", "TRUE"],
    }


def test_a_stored_number_is_never_thousands_but_typed_text_may_be():
    assert contents(read(workbook(data=[["a", "b"], [1.234, "1,5"], [2, "2,5"]])))["a"] == [1.234, 2]
    assert contents(read(workbook(data=[["a", "b"], ["1.234", "1,5"], [2, "2,5"]])))["a"] == [1234, 2]


def test_an_error_is_named_by_its_row():
    rows = [["n", "y"], [1, "a"], [2, "b"], [3, "a"]]
    content = workbook(lambda sheet: sheet.write_formula(4, 1, "=1/0", None, "#DIV/0!"), (2, 1), data=rows)
    assert "“#DIV/0!” on line 5" in str(refusal(content))


def test_a_cell_merged_downwards_counts_for_each_row():
    rows = [["sky", "y"], [None, "go"], [None, "go"], ["rain", "stay"]]
    content = workbook(lambda sheet: sheet.merge_range(3, 1, 4, 1, "sun"), (2, 1), data=rows)
    assert contents(read(content))["sky"] == ["sun", "sun", "rain"]


def test_choice_of_sheet():
    content = workbook(About=[["Read me"]], Weather=WEATHER, Fish=[["fins", "fish"], [1, "yes"]])
    table = read(content)
    assert (table.decided.sheet, table.sheets, codes(table)) == (
        "Weather",
        ("About", "Weather", "Fish"),
        ["sheet-chosen"],
    )
    assert read(content, sheet="fish").rows == read(content, sheet="3").rows == 1
    assert refusal(content, sheet="Birds").field == "sheet"


def test_a_workbook_that_unpacks_too_far():
    content = workbook(data=[["sky", "y"], *[["x" * 30_000, "go"]] * 50])  # one shared string, used 50 times
    assert "1 MB" in str(refusal(content, Limits(max_unpacked_megabytes=1)))
    assert "rows" in str(refusal(workbook(data=WEATHER), Limits(max_rows=1)))


@pytest.mark.parametrize("column", [90, 16_383])
def test_a_stray_cell_far_out(column):
    content = workbook(lambda sheet: sheet.write(1_048_575, column, "x"), data=WEATHER)
    assert "limit" in str(refusal(content, Limits(max_unpacked_megabytes=50)))


ARFF = """% A comment
@RELATION 'the weather'
@attribute\tsky\t{rain, 'light sun', fog} % in this order
@attribute 'wind speed' REAL
@attribute day date "yyyy-MM-dd"
@attribute note string
@attribute y{1,0}
@data
"""


def test_arff_keeps_what_is_declared():
    table = read(
        ARFF + "'light sun', 1.234, 2024-03-01, '12', 0\n% more\n?,?,?,\"it\\'s\",1\n{2 2024-03-02, 3 7}"
    )
    assert contents(table) == {
        "sky": ["light sun", None, "rain"],
        "wind speed": [1.234, None, 0],
        "day": ["2024-03-01", None, "2024-03-02"],
        "note": ["12", "it's", "7"],
        "y": ["0", "1", "1"],
    }
    sky, y = table.columns[0], table.columns[-1]
    assert (sky.values, y.values, y.declared) == (("rain", "light sun", "fog"), ("1", "0"), True)


@pytest.mark.parametrize(
    "row", ["snow,1,?,a,0", "fog,1,?,a", "fog,1,?,a,0,{2}", "{9 fog}", "{0}", "fog,fast,?,a,0"]
)
def test_a_bad_arff_row_is_refused_by_line(row):
    assert "ine 10" in str(refusal(f"{ARFF}fog,1,?,a,0\n{row}\n"))
