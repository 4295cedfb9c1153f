"""A line that could be a row is read or refused, and whatever is left out is quoted in a note."""

import random

import pytest

from gaintree.errors import Refusal
from gaintree.notes import Note
from tests.tables.reading import codes, contents, read, refusal

HEADER = "day,sky,air,damp,wind,y"
ROWS = (
    "D1,sun,hot,high,low,go / D2,rain,hot,high,low,stay / "
    "D3,sun,mild,high,high,go / D4,rain,mild,low,low,stay"
)
TABLE = f"{HEADER} / {ROWS}"


def told(table):
    return " ".join(map(str, table.notes))


@pytest.mark.parametrize("copies", [1, 50])
@pytest.mark.parametrize("blank", ["", " / "])
@pytest.mark.parametrize(
    "line",
    [
        "D5 sun hot low low go",
        "D5 sun hot low low go.",
        "D5 sun hot go",
        "D5 and D6 fog hot low calm go",
        "D5, sun, hot, low, low, go",
        "D5；sun；hot；low；low；go",
        "* D5 sun hot low low go",
        "Note: D5 sun hot low low go",
        "D5 sun hot low low go\t\t\t\t\t",
    ],
)
def test_a_last_row_with_another_separator_is_refused(line, blank, copies):
    text = " / ".join([HEADER, *[ROWS] * copies]).replace(",", "\t") + f" / {blank}{line} / Source: Ann"
    assert f"Line {2 + 4 * copies + bool(blank)} " in str(refusal(text))
    assert read(text, footer=2).rows == 4 * copies


@pytest.mark.parametrize(
    ("text", "line", "field"),
    [
        ("色泽,根蒂,敲声,好瓜 / 青绿,蜷缩,浊响,是 / 乌黑,稍蜷,沉闷,否 / 青绿蜷缩沉闷是", 4, "footer"),
        (f"{TABLE} /  / D5,,,,,go", 7, "footer"),
        (f"{TABLE} / Note: late,sun,hot,low,low,go", 6, "footer"),
        ("who,a,b,y / Ann,p,q,1 / Bob,p,r,2 / Cy,s,q,3 /  / Di,,,4", 6, "footer"),
        ("|sky|air|y| / |---|---|---| / |sun|hot|go| / |rain|mild|stay| /  / sun mild go", 6, "footer"),
        (f"D0 sun hot low low go / {TABLE}", 1, "skip"),
        (f"D0 fog cold dry calm maybe / {ROWS}", 1, "skip"),
        (f"Lab 3 / {HEADER.replace(',', ' ')} / {ROWS}", 2, "skip"),
        ("Ann,1 / Bob,2 / later /  / Cy,3 / Di,4 / Ed,5 / Flo,6", 1, "skip"),
        ("eclipse,minutes / none,0 / partial,2 / annular,3 / total,7", 5, "totals"),
        ("eclipse,place,minutes / none,a,0 / partial,b,2 / annular,a,3 / total,,1", 5, "totals"),
    ],
)
def test_what_could_be_a_row_is_asked_about(text, line, field):
    refused = refusal(text)
    assert (str(refused).startswith(f"Line {line} may be a row"), refused.field) == (True, field)


PUPILS = (
    "Name,Hours,Sleep,Club,Pass / Ann,5,7,yes,pass / Bob,2,6,no,fail / Cy,8,8,yes,pass / Di,1,5,no,fail / "
    "Ed,6,7,no,pass / Fay,3,4,yes,fail / Gus,7,6,no,pass / Hal,2,8,yes,fail"
)
MELONS = "色泽,根蒂,好瓜 / 青绿,蜷缩,是 / 乌黑,蜷缩,是 / 浅白,硬挺,否 / 青绿,硬挺,否"
NUMBERS = "a,b,y / 1,2,3 / 4,5,6 / 7,9,8"


@pytest.mark.parametrize(
    ("table", "line", "code"),
    [
        (PUPILS, "Data collected by Ann", "footer-skipped"),
        (PUPILS, "Data collected by Ann,,,,", "footer-skipped"),
        (PUPILS, "Prepared by Ms Lee on 3 May", "footer-skipped"),
        (PUPILS, "Hours = hours per week", "footer-skipped"),
        (PUPILS, "Ann Bob Cy and Di", "footer-skipped"),
        (TABLE, "Data collected by our own class", "footer-skipped"),
        (NUMBERS, "Page 1 of 1", "footer-skipped"),
        (MELONS, "共 4 条,,", "footer-skipped"),
        (MELONS, "数据来自课本,,", "footer-skipped"),
        (PUPILS, "합계,34,51,8,8", "totals-skipped"),
        (PUPILS, "Razem,34,51,8,8", "totals-skipped"),
        (PUPILS, "Toplam,34,51,,", "totals-skipped"),
        (PUPILS, "Total,35,51,4,4", "totals-skipped"),
        (PUPILS, "Average,4,6,,", "totals-skipped"),
        (PUPILS, "Razem,34,51,, / Average,4,6,,", "summaries-skipped"),
    ],
)
def test_what_cannot_be_a_row_is_left_out_with_a_note(table, line, code):
    found = read(f"{table} / {line}")
    assert (contents(found), codes(found)) == (contents(read(table)), [code])


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (f"{PUPILS} / Ivy 4 7 yes pass", "footer"),
        (f"{PUPILS} / Mary Jo Lee 4 7 maybe unsure", "footer"),
        ("who,y / Ann,1 / Bob,2 / Cy,3 / Di,6", "totals"),
        ("who,a,y / Ann,1,2 / Bob,2,7 / Cy,4,4 / Average,2,4", "totals"),
        (f"#1 sun hot low low go / {TABLE}", "skip"),
    ],
)
def test_a_line_that_fits_the_columns_is_asked_about(text, field):
    assert refusal(text).field == field


def test_a_sum_like_the_cells_above_it_is_data():
    assert read("who,a,y / Ann,1,-1 / Bob,-1,1 / Cy,1,-1 / Di,1,-1").rows == 4


@pytest.mark.parametrize("title", ["Pass or fail, by hours", "Pass or fail", "#Ann 5 7 yes pass"])
def test_a_title_with_a_comma_or_with_values(title):
    found = read(f"{title} / {PUPILS}")
    assert (contents(found), codes(found)) == (contents(read(PUPILS)), ["lines-skipped"])


def test_a_first_line_that_is_shorter_than_all_others_is_the_one_named():
    assert str(refusal(f"Hours, sleep, clubs, and marks / {PUPILS}")).startswith("Line 1 is too short")


def test_the_answer_decides():
    eclipses = "eclipse,minutes / none,0 / partial,2 / annular,3 / total,7"
    assert [read(eclipses, totals=totals).rows for totals in (False, True)] == [4, 3]
    assert [read(f"{TABLE} /  / D5,,,,,go", footer=footer).rows for footer in (0, 1)] == [5, 4]
    assert read(f"D0 sun hot low low go / {TABLE}", skip=1).rows == 4


def test_rows_above_a_comment_are_not_skipped_with_it():
    assert "Line 3 is too short" in str(refusal("Ann,1 / Bob,2 / # later / Cy,3 / Di,4 / Ed,5"))


@pytest.mark.parametrize("total", ["Total,,$6.00", "Total,3,$7.00", "Total,-,$6.00"])
def test_totals_that_add_up_or_count_the_rows(total):
    assert codes(read(f"who,sky,paid / Ann,sun,$1.00 / Bob,sun,$2.00 / Cy,fog,$3.00 / {total}")) == [
        "totals-skipped"
    ]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        (f"Lab 3 / By Ann / # sun, rain / {TABLE}", ["Lab 3", "By Ann", "# sun | rain"]),
        (f"{TABLE} / Source: Ann / * guessed", ["Source: Ann", "* guessed"]),
        ("a,y / p,1 / q,2 / p,3 / Total,6 / Mean,2", ["Total | 6", "Mean | 2"]),
        ("a,y,,Gain,0.5 / p,1,,, / q,2,,,check / p,3,,, / q,5,,,", ["Gain", "0.5", "check"]),
        ("a,b,y / (m),(kg), / 1,2,p / 3,4,q", ["(m) | (kg)"]),
        ("Size,,Result / a,b,y / 1,2,p / 3,4,q", ["Size | | Result"]),
        (f"{TABLE} / {TABLE}", [HEADER.replace(",", " | ")]),
        ("|a|y| / |---|---| / |p|go| / |q|stay| /  / That is all. / 1. / Bye!", ["That is all.", "Bye!"]),
    ],
)
def test_what_is_left_out_is_quoted(text, quoted):
    assert [part for part in quoted if f"“{part}”" not in told(read(text))] == []


def test_a_note_stored_with_its_first_line_only():
    stored = Note("footer-skipped", {"count": 2, "text": "Source: Ann"})
    assert str(stored) == "2 lines below the table were skipped, starting with “Source: Ann”."


@pytest.mark.parametrize("seed", range(3))
def test_a_row_typed_in_another_way_never_vanishes(seed):
    rng = random.Random(seed)
    for _ in range(60):
        values = [["sun", "light rain", "fog"], ["1.5", "20", "7"], ["青绿", "乌黑"], ["go", "stay"]]
        columns = [*rng.choices(values, k=rng.randint(1, 6)), values[-1]]
        rows = [[column[at % len(column)] for column in columns] for at in range(rng.choice([7, 30, 200]))]
        own, other = rng.sample(["\t", ",", ";", "，"], 2)
        lines = [own.join(row) for row in [[f"name{at}" for at in range(len(columns))], *rows]]
        stray = rng.choice([other, " "]).join(rng.choice(rows)) + rng.choice(["", "", ".", "\n"])
        lines.insert(rng.choice([0, 1, 3, len(lines)]), rng.choice(["", "\n"]) + stray)
        try:
            table = read("\n".join(lines))
        except Refusal:
            continue
        assert table.rows > len(rows), (lines, contents(table))
