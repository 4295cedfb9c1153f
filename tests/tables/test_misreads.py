"""Files that are easily read as another table: each gives the right one, a note or a question."""

import pytest

from tests.tables.reading import codes, contents, read, refusal
from tests.tables.structure.test_layout import PLAIN, ROWS, WEATHER
from tests.tables.values.test_values import column

NOMINAL = "sun,low,no / rain,low,yes / sun,high,no / rain,high,no"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("12,-|13,50|14,-|9,99", [12, 13.5, 14, 9.99]),
        ("36.5℃|37°C", [36.5, 37]),
        ("$3.00|$-|$4.50", [3, 0, 4.5]),
        ("900K|1.2M|37K", [900, 1200, 37]),
        ("3万|1.1亿|5万", [3, 11000, 5]),
        ("5 mW|3 MW|7 mW", ["5 mW", "3 MW", "7 mW"]),
        ("18-|30|45", ["18-", "30", "45"]),
        ("2024/1/5 下午2:30|2024/1/6 上午12:05", ["2024-01-05 14:30:00", "2024-01-06 00:05:00"]),
        ("24/1/5|99/12/31", ["2024-01-05", "1999-12-31"]),
    ],
)
def test_cells(written, meant):
    assert contents(read(column(written)))["x"] == meant


@pytest.mark.parametrize(
    ("text", "field", "choice", "first"),
    [
        (column("45.000 €|1.200 €"), "decimal", "comma", 45_000),
        (column("45.000|980|1.200"), "decimal", "comma", 45_000),
        (column("24/01/05|24/02/03|23/03/11"), "dates", "year-first", "2024-01-05"),
        (column("24.01.05|24.02.03|23.03.11"), "dates", "year-first", "2024-01-05"),
        (column("24-01-15|24-02-03"), "dates", "year-first", "2024-01-15"),
        (column("13/01/2024|01/14/2024|02/03/2024"), "typos", "text", "13/01/2024"),
        (column("|".join([*map(str, range(50, 150)), *["n.a."] * 15])), "typos", "missing", 50),
        (column("AaBb|AABB|aaBb|aabb"), "merge", "none", "AaBb"),
        ("x,,y / sun,hot,no / rain,cold,yes / rain,cold,yes / fog,mild,yes", "header_rows", 1, "sun"),
        ("x,n,y / unknown,tbd,a / 1,1,b / 2,2,c / 3,3,d / 4,4,e", "typos", "missing", None),
        ('x,b,y / x,u,p / ",v,q /  / z,w,p, / ",v,q / k,l,m', "quotes", False, "x"),
    ],
)
def test_what_is_ambiguous_is_asked(text, field, choice, first):
    assert refusal(text).field == field
    assert contents(read(text, **{field: choice}))["x"][0] == first


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (column("1.234|2.345"), "read-as"),
        (column("15.01.24|20.02.24"), "read-as"),
        (column("1|0|about 1|0|1"), "numbers-as-text"),
        (column("5 km|800|7 km"), "unit-assumed"),
        (column("1班|2班|3班"), "unit-assumed"),
        (
            f"Weather data, Quinlan, 1986 / sky,wind,y / {NOMINAL}".replace("1986", "Mitchell"),
            "first-row-unlike",
        ),
    ],
)
def test_a_guess_is_told(text, code):
    assert codes(read(text)) == [code]


def test_ticket_numbers_need_no_note():
    tickets = [*map(str, range(1000, 1100)), *(f"PC {number}" for number in range(30))]
    assert codes(read(column("|".join(tickets)))) == []


@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize(
    ("below", "code"),
    [
        ("Source: Quinlan, 1986", "footer-skipped"),
        (" / Quelle: DWD,, / Stand: 2024,,", "footer-skipped"),
        ("* estimated / ** guessed / ", "footer-skipped"),
        ("注：数据为虚构", "footer-skipped"),
        ("All of these days were in May.", "footer-skipped"),
        (",, / Entropy,, / Gain,,", "footer-skipped"),
        ("Average,2,", "totals-skipped"),
        ("Total,{total}, / Average,2,", "summaries-skipped"),
    ],
)
def test_what_stands_below_the_table(below, code, copies):
    table = read("sky,cm,y" + f" / {ROWS}" * copies + " / " + below.format(total=6 * copies))
    assert contents(table) == {name: cells * copies for name, cells in WEATHER.items()}
    assert codes(table) == [code]


def test_the_lines_below_can_be_chosen():
    assert contents(read(f"{PLAIN} / Ann,2024,draft /  / Bob", footer=2)) == WEATHER
    assert "Line 5 is too short" in str(refusal(f"{PLAIN} / Source: Quinlan", footer=0))
    assert refusal(PLAIN, footer=4).field == "footer"
    assert read("a,b,c,y / p,q,r,s / p,q,t,s / u,q,r,v /  / Yes count,,,5 / No count,,,3").rows == 3


def test_a_last_row_with_missing_values_is_data():
    assert read(f"{PLAIN} /  / sun,,").rows == read(f"{PLAIN} / fog,,").rows == 4
    assert read("credit,y / good,1 / poor,9 / good,2 / average,7").rows == 4
    assert "Line 5 is too short" in str(refusal(f"{PLAIN} / fog"))


@pytest.mark.parametrize(
    "text",
    [
        "sky,cm,y,, / sun,1,go,,check this / rain,2,stay,, / sun,3,go,,",
        "sky,cm,y,,Entropy,0.95 / sun,1,go,,, / rain,2,stay,,, / sun,3,go,,,",
        "sky\t\tcm\ty / sun\t\t1\tgo / rain\t2\tstay\t / sun\t\t3\tgo",
        "|sky|cm|y| / |-|-|-| / |sun|1|**go**| / |rain|2|stay| / | **sun** |3|go|",
        "sky,cm,y / sun,1,go / sky,cm,y / rain,2,stay / sun,3,go",
        "['sky', 'cm', 'y'], / ['sun', 1, 'go'], / ['rain', 2, 'stay'], / ['sun', 3, 'go']",
        "sky，cm，y / sun，1,go / rain,2，stay / sun，3，go",
    ],
)
def test_ways_to_write_one_table(text):
    assert contents(read(text)) == WEATHER


@pytest.mark.parametrize("copies", [2, 100])
def test_files_joined_end_to_end(copies):
    part = " / ".join(["sky,wind,y", *[NOMINAL] * copies])
    table = read(f"{part} / {part}")
    assert (contents(table)["y"], codes(table)) == (
        ["no", "yes", "no", "no"] * 2 * copies,
        ["header-repeated"],
    )


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("x|b|y / p|u|s / -|-|- / q|w|t", ["p", None, "q"]),
        ("x|y / -|- / a \\| b|s / c|t".replace("-|-", "---|---"), ["a | b", "c"]),
        ("x，b，y / 1,234.5，p，s / 2,345，q，t", [1234.5, 2345]),
        ('x，y / "晴，热"，s / 雨，t', ["晴，热", "雨"]),
        ('"x" "y" / "5\\" disk" "s" / "tape" "t"', ['5" disk', "tape"]),
        ('"x","y" / "C:\\","s" / "D:\\","t"', ["C:\\", "D:\\"]),
    ],
)
def test_signs_inside_cells(text, meant):
    assert contents(read(text))["x"] == meant


def test_decimal_commas_between_spaces():
    assert contents(read("1,5 2,5 ja / 3,5 4,5 nein / 1,7 2,2 ja"))["column 2"] == [2.5, 4.5, 2.2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Weight,Buy / 61,5,yes / 72,5,no / 83,2,no / 58,7,yes", "Line 2 is too long"),
        ("a|y / ---|--- / p|q /  / b|z / ---|--- / r|s", "second table starts on line 5"),
        ('"a,b,y" / "x,1,yes" / "z,2,no"', "“a,b,y”. If a spreadsheet"),
        ("a；y / x；p / z；q", "in place of “；”"),
        (column("|".join([*map(str, range(100)), *"abcdefg"])), "on line 106 and more. "),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    assert cause in str(refusal(text))
