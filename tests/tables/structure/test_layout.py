"""Separators, quotes, encodings, and what stands around a table."""

import pytest

from gaintree.tables.summary import summary
from tests.tables.reading import codes, contents, read, refusal

WEATHER = {"sky": ["sun", "rain", "sun"], "cm": [1, 2, 3], "y": ["go", "stay", "go"]}
ROWS = "sun,1,go / rain,2,stay / sun,3,go"
PLAIN = f"sky,cm,y / {ROWS}"


@pytest.mark.parametrize(
    "text",
    [
        *(PLAIN.replace(",", sign) for sign in (",", "\t", ";", "|", " ", "    ", ", ", "，", "\u3000")),
        *(PLAIN.replace(" / ", end) for end in ("\r\n", "\r", "\r\r\n", "\n  \n", "\n,,\n", ",\n")),
        "sky,cm,y / sun,1,go, / rain,2,stay, / sun,3,go,",
        f"sky,cm,y, / {ROWS}",
        ",sky,,cm,y / ,sun,,1,go / ,rain,,2,stay / ,sun,,3,go",
        '"sky", "cm", "y" / "sun", "1", "go" / "rain", 2, stay / sun,3,"go" ',
        "'sky',cm,y / 'sun',1,go / 'rain', 2, 'stay' / sun,3,go",
        "sky\t\tcm\ty / sun\t\t1\tgo / rain\t2\tstay / sun\t\t3\tgo",
        "sep=; / " + PLAIN.replace(",", ";"),
        "Here: /  / ```md / | sky | cm | y | / |:--|--:|---| / |sun|1|go| / |rain|2|stay| / |sun|3|go| / ```",
        "sky | cm | y / --- | --- | --- / sun | 1 | go / rain | 2 | stay / sun | 3 | go /  / That is all.",
        "+---+---+ / |sky|cm|y| / +===+===+ / |sun|1|go| / |rain|2|stay| / |sun|3|go| / +---+---+",
        f"Lab 3 / {PLAIN}",
        f"Lab 3,, / ,, / {PLAIN}",
        f"# one, two, three, four / # five / {PLAIN}",
        f"Exported,2024-01-01 / User,Ann /  / {PLAIN}",
        f"Weather,,Result / {PLAIN}",
        f"Weather,,y / sky,cm, / {ROWS}",
        f"sky,cm,y / ,(cm), / {ROWS}",
        f"sky,cm,y / ,-, / {ROWS}",
        f"{PLAIN} / Total,6,",
        f"{PLAIN} / 合计,6,",
        f"{PLAIN} / ,6,",
    ],
)
def test_ways_to_write_one_table(text):
    assert contents(read(text)) == WEATHER


@pytest.mark.parametrize("copies", [1, 100])  # short and long files are cut by different code
@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('"a, b"', "a, b"),
        ('"a\nb"', "a b"),
        ('"5"" disk"', '5" disk'),
        ('5" disk', '5" disk'),
        ('"big" a', '"big" a'),
    ],
)
def test_quotes(written, value, copies):
    table = read("item,y" + f" / {written},go / other,stay / ,, / other,{written}" * copies)
    assert contents(table) == {
        "item": [value, "other", "other"] * copies,
        "y": ["go", "stay", value] * copies,
    }


def test_an_unclosed_quote_swallows_nothing():
    assert contents(read('n,y / 1,"go / 2,stay / 3,go'))["y"] == ['"go', "stay", "go"]


def test_ditto_marks_are_asked_about():
    text = 'sky,wind,y / sun,low,go / sun,",go / rain,",stay'
    assert (refusal(text).field, "line 3" in str(refusal(text))) == ("quotes", True)
    assert contents(read(text, quotes=False))["wind"] == ["low", '"', '"']


def test_values_with_spaces_between_wider_spaces():
    table = read("age    lens / young  no lenses / old    soft / old    no lenses")
    assert contents(table)["lens"] == ["no lenses", "soft", "no lenses"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "天气 出门 晴 是 雨 否"),
        ("gbk", "姓名 出门 阿里·木 是 一—二 否"),
        ("big5", "天氣 出門 晴 是 雨 否"),
        ("cp932", "天気 テニス 晴れ はい 雨 いいえ"),
        ("cp1251", "погода игра солнце да дождь нет"),
        ("cp1252", "Wetter Größe bewölkt groß sonnig klein"),
        ("utf-16", "天气 y 晴 go 雨 stay"),
        ("utf-8-sig", "天气 y 晴 go 雨 stay"),
        ("utf-8", "name y Gövü-Reçlübä go −3 stay"),  # these bytes are valid in other encodings too
    ],
)
def test_encodings(encoding, words):
    a, b, c, d, e, f = words.split()
    assert contents(read(f"{a},{b}\n{c},{d}\n{e},{f}\n{c},{d}\n".encode(encoding))) == {
        a: [c, e, c],
        b: [d, f, d],
    }


@pytest.mark.parametrize("header", ["颜色,重量,类别", "colour,weight,class"])
@pytest.mark.parametrize("rows", [6, 30, 300, 3000])
def test_gbk_with_few_different_words_is_not_taken_for_cyrillic(header, rows):
    lines = (f"{'红绿蓝'[row % 3]},{100 + row * 37 % 900},{'是否'[row % 2]}" for row in range(rows))
    table = read("\n".join([header, *lines]).encode("gbk"))
    assert table.columns[0].values == ("红", "绿", "蓝")


def test_a_guessed_encoding_is_told():
    content = "天气,出门\n晴,是\n雨,否\n".encode("gbk")
    assert (codes(read(content)), codes(read(content, encoding="gbk"))) == (["encoding-guessed"], [])


def test_an_encoding_chosen_by_hand():
    content = "날씨,y\n맑음,go\n비,stay\n".encode("euc-kr")
    assert contents(read(content, encoding="EUC-KR"))["날씨"] == ["맑음", "비"]
    assert {refusal(content, encoding=name).field for name in ("utf-8", "klingon", "hex", "\0")} == {
        "encoding"
    }


@pytest.mark.parametrize(
    ("text", "header"),
    [
        (ROWS, False),
        ("5.1,3.5,rare / 4.9,3.1,common", False),
        ("young,myope,none / young,hyper,soft / old,myope,none", False),
        ("x,y / p,y / q,n / p,n", True),
        ("A,B,class / a,b,yes / b,a,no / a,a,no", True),
        ("name,2019,2020 / A,5,6 / B,7,8", True),
        ("0,1,2 / 5.1,3.5,a / 4.9,3.1,b", True),
    ],
)
def test_header_is_decided_and_can_be_reversed(text, header):
    table = read(text)
    assert table.decided.header is header
    assert [column.named for column in table.columns] == [header] * len(table.columns)
    assert read(text, header=not header, typos="text").rows == table.rows + (1 if header else -1)


def test_names():
    assert contents(read(ROWS, names=["sky", "cm", "y"])) == WEATHER
    assert contents(read(f"a,b,c / {ROWS}", names=["sky", "cm", "y"])) == WEATHER
    assert refusal(ROWS, names=["sky"]).field == "names"
    assert list(contents(read("a,a,,a (2) / 1,2,3,p / 4,5,6,q"))) == ["a", "a (3)", "column 3", "a (2)"]


@pytest.mark.parametrize("header", ['"sky" "y"', '"" "sky" "y"', '"Unnamed: 0" "sky" "y"'])
def test_row_names(header):
    table = read(f'{header} / "1" "sun" "go on" / "2" "rain" "stay" / "3" "sun" "go on"')
    assert [(column.name, column.named) for column in table.columns] == [
        ("column 1", False),
        ("sky", True),
        ("y", True),
    ]


def test_decisions_are_told_and_can_be_changed():
    text = f"Lab 3 / {PLAIN} / Total,6,"
    table = read(text)
    assert codes(table) == ["lines-skipped", "totals-skipped"]
    assert summary(table.decided, table.notes) == (
        "UTF-8 · separated by commas · 1 line skipped · with a header · row of totals left out"
    )
    assert read(text, totals=False).rows == 4
    assert read(text, skip=3, header=False).rows == 2
    assert list(contents(read("a;b,c / 1;2,3 / 4;5,6", separator=","))) == ["a;b", "c"]


def test_a_value_called_total_is_data():
    assert read("eclipse,y / none,1 / partial,0 / none,1 / total,0").rows == 4


@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize(("row", "fault"), [("rain,stay", "short"), ("rain,2,stay,late", "long")])
@pytest.mark.parametrize("end", ["", ","])
def test_a_ragged_row_is_refused_by_line(row, fault, copies, end):
    lines = ["Title", "", "sky,cm,y", '"two\nlines",1,go' + end, *[f"sun,1,go{end}"] * 3 * copies, row + end]
    message = str(refusal("\n".join([*lines, "sun,3,go" + end])))
    assert f"Line {6 + 3 * copies} is too {fault}" in message
    assert "rain" in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"sky,y\n", "no rows"),
        (b"sky\nsun\nrain\n", "one column"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a table"),
        (b"<html><table><tr><td>1,2</td></tr></table>", "web page"),
        (b'[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "JSON"),
        (b"PK\x03\x04 and so on", "damaged"),
    ],
)
def test_what_is_no_table(content, cause):
    assert cause in str(refusal(content))


@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("'a, b'", "a, b"),
        (r"'it\'s'", "it's"),
        (r"'5\" disk'", '5" disk'),
        (r"'5\%'", "5%"),
        ("'tis", "'tis"),
    ],
)
def test_single_quotes_as_weka_writes_them(written, value, copies):
    table = read("x,y\n" + f"{written},go\nfog,stay\nsun,go\n" * copies)
    assert contents(table)["x"] == [value, "fog", "sun"] * copies


def test_single_quotes_are_text_if_told_or_beside_an_apostrophe():
    assert contents(read("x,y / 'a',go / b,go", quotes=False))["x"] == ["'a'", "b"]
    assert contents(read("x,y / 'a',go / it's,go"))["x"] == ["'a'", "it's"]
