"""Tables written out again."""

import io
import re
from datetime import date

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from gaintree.tables.table import NominalColumn
from gaintree.tables.writer import to_csv, to_tsv, to_xlsx
from tests.tables.reading import contents, read

AWKWARD = (
    "=name;n;kg;day;at;code;天气 / "
    '=1+1;-1,25;-5 kg;31.01.2024;2024-01-31 14:30;007;"晴; ""好""" / '
    "''@x;;7 kg;01.02.1899;;012;+ / "
    "-a;1.234,5;;;2024-02-01 00:00:01;;-"
)


@pytest.mark.parametrize("write", [to_tsv, to_csv, to_xlsx])
@pytest.mark.parametrize(
    "text",
    [AWKWARD, "x;y / 'a';go / b;go", "sun,1,go / rain,2,go / sun,3,stay", ",a,y / 0,1.234,p / ?,?,? / 1,2,q"],
)
def test_a_download_uploaded_again_is_the_same_table(text, write):
    table = read(text)
    again = read(write(table))
    assert contents(again) == contents(table)
    assert [column.named for column in again.columns] == [column.named for column in table.columns]


def test_csv_is_safe_in_excel():
    assert to_csv(read("=a,n,kg / =1+1,-1.5,-2 kg / @x,2,3 kg")).decode() == (
        "\ufeff'=a,n,kg\r\n'=1+1,-1.5,'-2 kg\r\n'@x,2,3 kg\r\n"
    )


@pytest.mark.parametrize("rows", [3, 300])
def test_no_formula_starts_where_excel_splits_at_semicolons(rows):
    texts = ["a;=1+1", "a;=1+1;b", 'a;"@x', "a;''+1", "=a;-b", "a; b", *(f"row {n}" for n in range(rows))]
    table = read(
        "\n".join(["x;=y\tz\tn", *(f"{text}\t{text}\t1" for text in texts)]).encode(), separator="tab"
    )
    assert "a;'+1" in table.columns[1].values
    written = to_csv(table).decode("utf-8-sig")
    assert written.splitlines()[1] == '"a;\'=1+1","a;\'=1+1",1'
    assert not re.search(r'(^|;)"*[=+@-]', written, re.M)
    for write in (to_csv, to_tsv, to_xlsx):
        assert contents(read(write(table))) == contents(table)


def test_xlsx_has_numbers_dates_and_text():
    content = to_xlsx(read("a,n,day / =1+1,-1.5,2024-03-01"))
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(content))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert rows == [["a", "n", "day"], ["=1+1", -1.5, date(2024, 3, 1)]]


def test_extra_columns_get_names_of_their_own():
    extra = NominalColumn("y", np.array([1, 0], np.int32), ("+", "-"))
    assert to_tsv(read("x,y / 1,go / 2,stay"), [extra]) == "x\ty\ty (2)\n1\tgo\t-\n2\tstay\t+\n"
