"""xlsx, xls, ods and ARFF."""

import io
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from gaintree.engine.recipe import Recipe
from gaintree.tables.datasets.prepare import prepare
from gaintree.tables.options import Limits
from tests.tables.reading import codes, contents, read, refusal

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


def test_one_text_cell_does_not_change_stored_numbers():
    content = workbook(data=[["x", "y"], [1.125, "a"], ["2,5", "b"], [3.625, "a"], [4, "b"]])
    assert contents(read(content))["x"] == [1.125, 2.5, 3.625, 4]
    content = workbook(data=[["x", "b", "c"], [1.125, "1,5", "1.200"], [2.375, "2,5", "7"]])
    assert contents(read(content)) == {"x": [1.125, 2.375], "b": [1.5, 2.5], "c": [1200, 7]}


def test_a_row_of_data_may_be_merged_both_ways():
    def merge(sheet):
        sheet.merge_range(1, 0, 3, 0, "A")
        sheet.merge_range(1, 1, 1, 2, "none")

    content = workbook(merge, data=[["x", "b", "y"], [], [None, "p", "go"], [None, "q", "stay"]])
    assert contents(read(content))["x"] == ["A"] * 3


def test_a_cover_sheet_is_passed_over():
    data, about = [*WEATHER, *WEATHER[1:] * 3], [["Author", "Ann"], ["Year", 2024], ["Course", "ML"]]
    assert read(workbook(Info=about, Data=data)).decided.sheet == "Data"
    assert read(workbook(**{"Export Summary": [["a", "b", "c"]] * 9, "Data": data})).decided.sheet == "Data"


def test_a_sheet_that_is_small_only_while_packed():
    content = workbook(data=[["sky", "y"], *[["x" * 30_000, "go"]] * 20, *[["z" * 30_000, "stay"]] * 20])
    assert read(content, Limits(max_unpacked_megabytes=2)).rows == 40
    assert "unpacks to more than 1 MB" in str(refusal(content, Limits(max_unpacked_megabytes=1)))


def test_a_workbook_that_takes_too_long():
    assert "seconds" in str(
        refusal(workbook(data=WEATHER), Limits().model_copy(update={"max_workbook_seconds": 0}))
    )


def arff(kind, *cells):
    return "\n".join(
        [
            "@relation r",
            f"@attribute x {kind}",
            "@attribute y {b,a}",
            "@data",
            *(f"{cell},a" for cell in cells),
        ]
    )


@pytest.mark.parametrize(
    ("pattern", "cell"),
    [
        ("yy.MM.dd", "24.02.01"),
        ("yyyyMMdd", "20240201"),
        ("dd/MM/yyyy", "01/02/2024"),
        ("yyyy-MM-dd'T'HH", "2024-02-01T00"),
    ],
)
def test_arff_dates_are_read_as_declared(pattern, cell):
    assert contents(read(arff(f'date "{pattern}"', cell, "?")))["x"] == ["2024-02-01", None]
    assert "Line 6" in str(refusal(arff(f'date "{pattern}"', cell, "soon")))


@pytest.mark.parametrize("cells", [("12O", "13O"), ("1,", "2")])
def test_arff_numbers_are_plain(cells):
    assert "ine 5" in str(refusal(arff("numeric", *cells)))


def test_arff_kinds_and_orders_reach_the_tree():
    model = prepare(read(arff("numeric", 0, 1, 1)), Recipe(preset="id3")).model
    assert (model.features[0].numeric, model.classes) == (True, ("b", "a"))
    assert prepare(read(arff("{3,1,2}", 1, 2, 3)), Recipe()).model.features[0].values == ("3", "1", "2")
    assert prepare(read(arff("real", 0, 1, 1)), Recipe(target="x")).model.classes == ()


def test_a_sparse_file_that_unpacks_too_far():
    text = (
        "@relation r\n" + "".join(f"@attribute a{at} real\n" for at in range(100)) + "@data\n" + "{}\n" * 1000
    )
    assert "1 MB" in str(refusal(text, Limits(max_unpacked_megabytes=1)))


@pytest.mark.parametrize("last", ["'fog',2,?,b,1", "{0 fog, 1 2, 2 ?, 3 b}"])  # cut by different code
def test_arff_rows_with_quotes_and_comments(last):
    rows = f"% first\n'light sun', 1.5 ,?,'a, 5% b',0\n\n%\n{last}\n% end"
    read_back = contents(read(ARFF + rows))
    assert (read_back["sky"], read_back["note"]) == (["light sun", "fog"], ["a, 5% b", "b"])
    assert "ine 15" in str(refusal(f"{ARFF}{rows}\nsnow,1,?,a,0"))


def test_arff_years_of_two_digits_reach_back_eighty_years():
    now = date.today().year
    years = [now - 79, now - 62, now, now + 19]
    table = read(arff('date "yy-MM-dd"', *(f"{year % 100:02}-06-15" for year in years)))
    assert contents(table)["x"] == [f"{year}-06-15" for year in years]


@pytest.mark.parametrize("kind", ["{p,'?'}", "string"])
def test_a_quoted_question_mark_is_a_value_in_arff(kind):
    assert contents(read(arff(kind, "'?'", "?", "p", '"?"')))["x"] == ["?", None, "p", "?"]


def test_a_question_mark_that_arff_does_not_declare_as_a_value():
    assert contents(read(arff("{p,?}", "?", "p")))["x"] == [None, "p"]
    assert "Line 5 has “?”" in str(refusal(arff("{p,q}", "'?'")))


def test_an_omitted_sparse_cell_is_the_first_value_even_if_empty():
    text = arff("{'',p}", "''", "?", "p") + "\n{1 a}"
    assert contents(read(text))["x"] == ["''", None, "p", "''"]


def notes_of(content, **options):
    return [(note.code, note.args) for note in read(content, **options).notes]


def test_hidden_rows_are_read_and_told():
    def hide(sheet):
        for row in (2, 3, 9):  # the last is empty
            sheet.set_row(row, options={"hidden": True})

    content = workbook(hide, first=WEATHER, second=[*WEATHER, ["fog", "go"]])
    assert notes_of(content, sheet="second") == [("rows-hidden", {"count": 2, "row": 3})]
    assert (read(content, sheet="second").rows, notes_of(content, sheet="first")) == (3, [])


def test_durations_are_told():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column(1, 0, ["took", 1 / 16, 1.25], book.add_format({"num_format": "[h]:mm:ss"}))
        sheet.write_column(1, 1, ["y", "go", "stay"])
    assert notes_of(content.getvalue()) == [("durations-as-text", {"row": 3, "cell": "1:30:00"})]


def test_formulas_without_a_result_are_told():
    def calculate(sheet):
        sheet.write_formula(1, 0, "=1+1", None, 2)
        sheet.write_formula(2, 0, "=1+2", None, "")

    content = workbook(calculate, data=[["n", "y"], [None, "go"], [None, "stay"], [4, "go"]])
    assert contents(read(content))["n"] == [2, None, 4]
    assert notes_of(content) == [("formulas-without-result", {"count": 1, "row": 3})]
