"""Tables as Python, MATLAB, NumPy, Orange and KEEL write them."""

import random

import numpy as np
import pytest

from gaintree.tables.cells import cells
from gaintree.tables.options import Limits
from tests.tables.reading import codes, contents, read, refusal
from webapp.actions.tasks import is_quick

FISH = [[1, 1, 0], [1, 0, 1], ["yes", "no", "no"]]
LIST = "[[1, 1, 'yes'], [1, 0, 'no'], [0, 1, 'no']]"
BOOK = '''from math import log

def createDataSet():
    """The rows [of the book], and 'names'."""
    dataSet = [[1, 1, 'yes'],  # it's a [fish]
               [1, 0, 'no'],
               # [0, 0, 'no'],
               [0, 1, 'no']]
    labels = ['no surfacing','flippers']
    #change to discrete values
    return dataSet, labels
'''


@pytest.mark.parametrize(
    "text",
    [
        LIST,
        f"data = {LIST}  # the rows",
        f"    data = np.array({LIST}, dtype=object)",
        f"```python / {LIST} / ```",
        "data = [  # rows / [1, 1, 'yes'], / [1, 0, 'no'], /  / [0, 1, 'no'], / ]",
        "[(1, 1, 'yes'), (1, 0, \"no\"), (0, 1, u'no')]",
        "[1, 1, 'yes'], / [1, 0, 'no'], / [0, 1, 'no'],",
        "[1, 1, 'yes'] / [1, 0, 'no'] / [0, 1, 'no']",
        '[ /   [ /     1, /     1, /     "yes" /   ], / [1, 0, "no"], [0, 1, "no"] / ]',
        "X = [[1, 1], [1, 0], [0, 1]] / y = ['yes', 'no', 'no']",
        BOOK,
        f"from math import log, exp / def rows(a, b): / \tnames = ['a', / 'b', 'y'] / \treturn {LIST}",
        "x = [1 1 'yes'; 1 0 'no'; 0 1 'no'];",
        "% fish / x = [ ... / 1, 1, 'yes' % the first; ] / 1, 0, ... / \"no\"; / 0\t1\t'no' / ]; / % end",
    ],
)
def test_rows_in_code(text):
    assert list(contents(read(text)).values()) == FISH


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (BOOK, ["no surfacing", "flippers", "column 3"]),
        (f"labels = ['a', 'b', 'y'] / data = {LIST}", ["a", "b", "y"]),
        (f"[['a', 'b', 'y'], {LIST[1:]}", ["a", "b", "y"]),
    ],
)
def test_names_in_code(text, names):
    assert contents(read(text)) == dict(zip(names, FISH, strict=True))


def test_cells_of_a_list():
    table = read(
        r"""[[0.460, 'it\'s', None], [-1.250, "a, [b]", 'C:\d'], [np.nan, '晴#', '\ud800']]""", header=False
    )
    assert list(contents(table).values()) == [
        [0.46, -1.25, None],
        ["it's", "a, [b]", "晴#"],
        [None, r"C:\d", None],
    ]
    assert table.columns[0].decimals == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[1, 1, 'yes'], / [1, 0], / [0, 1, 'no']]", "Line 2 is too short"),
        ("[[1, 1, 'yes'], / [1, 0, 'no'], / 0, 1, 'no']", "Line 3 cannot"),
        ("[[1, 1, 'yes'], / [1, 0, 'no], / [0, 1, 'no']]", "Line 2 cannot"),
        ("[[1, 1, 'yes'], / [1, open('x'), 'no']]", "Line 2 cannot"),
        ("[[1 1 0] /  [1 0 1]]", "Line 1 cannot"),
        (f"{LIST} / 0 0 no", "Line 2 cannot"),
        (f"{LIST} / 0,0,no", "Line 2 cannot"),
        (f"a = {LIST} / b = {LIST}", "second table starts on line 2"),
        (f"a = {LIST} / a.append([0, 0, 'no'])", "Line 2 cannot"),
        (f"a = {LIST} / a += [[0, 0, 'no']]", "Line 2 cannot"),
        (f"a = {LIST} / labels = ['a']", "list on line 2"),
        ("x = [1 2; 3 4]; / 5 6", "Line 2 cannot"),
        ("x = [1 2; / 3 4", "Line 1 cannot"),
        ("x = [1 2; / 3; 5 6]", "Line 2 is too short"),
        ("x = [1 2; 3 4]';", "Line 1 cannot"),
        ("1 1:0.5 2:0.3 / 0 1:0.1 2:0.9", "libsvm"),
        ("+1 3:1 11:1 / -1 5:1 7:1 14:1 ", "libsvm"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    assert cause in str(refusal(text))


@pytest.mark.parametrize(
    "text",
    [
        "[[1, 2], " + "[" * 100_000 + "]" * 100_001,
        "[[1, " + "-" * 100_000 + "2]]",
        "[[1, " + "2+" * 90_000 + "2]]",
        "[[1, 2]]\n" + "x = 1\n" * 100_000,
        "[[1, '" + "\\'" * 300_000,
    ],
    ids=["brackets", "signs", "sums", "code", "quotes"],
)
def test_code_that_is_too_deep_or_too_long(text):
    assert "cannot be read as part of the list" in str(refusal(text))


def test_a_footer_takes_its_class_with_it():
    table = read("x = [[1, 1], [1, 0], [0, 1]] / y = ['yes', 'no', 'no']", footer=1)
    assert list(contents(table).values()) == [[1, 1], [1, 0], ["yes", "no"]]


@pytest.mark.parametrize(
    ("start", "row", "quick"),
    [("a,b\n", "1,2\n", True), ("\ufeffx = [\r\n", "[1, 2],\r\n", False), ("x = [", "1 2;\n", False)],
)
def test_large_code_is_left_to_a_job(start, row, quick):
    assert [is_quick((start + row * count).encode()) for count in (100, 200_000)] == [True, quick]


def test_a_long_list_on_one_line():
    text = str([[at, at % 7, "yes"] for at in range(12_000)])
    assert read(text).rows == 12_000
    assert "more than 100 rows" in str(refusal(text, Limits(max_rows=100)))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x\ty / [1, 5]\tgo / [5, 9]\tstay", ["[1, 5]", "[5, 9]"]),
        ("[Lab 3, part 1] / x,n,y / a,1,go / b,2,stay", ["a", "b"]),
        ("1 10:30 17:45 / 2 11:15 18:00", [1, 2]),
        ('x\ty / 1 234 567\t"a" / 2 345 678\t"b"', [1234567, 2345678]),
        ("page,views,c / Paris,4,y / [[New York]],3,x", ["Paris", "[[New York]]"]),
        ("[[New York]],3,x / Paris,4,x", ["[[New York]]", "Paris"]),
        ("path\ty / [(1, 2), (3, 4)]\t是 / [(5, 6)]\t否", ["[(1, 2), (3, 4)]", "[(5, 6)]"]),
        ('note,y / "see / [1, 2] / [3, 4] / here",go / none,stay', ["see [1, 2] [3, 4] here", "none"]),
        ("size=[cm],y / 1,go / 2,stay", [1, 2]),
        (
            "city,remark,grade / New York,on time,d /  / Rome,late,a / Oslo,late,b",
            ["New York", "Rome", "Oslo"],
        ),
        ("city\tgrade / New York\td /  / Rome\ta / Oslo\tb", ["New York", "Rome", "Oslo"]),
        ("name,grade,size / t,d,s /  / u,a,l / v,b,l", ["t", "u", "v"]),
        ("x,y / c,d / c,c / d,c / c,d", ["c", "c", "d", "c"]),
    ],
)
def test_what_only_looks_like_another_form(text, first):
    assert next(iter(contents(read(text)).values())) == first


@pytest.mark.parametrize(
    "text",
    [
        "# a b y / 1.0e+00 2.0e+00 0 / 3.0e+00 4.0e+00 1",
        "# Made by Ann / # a,b,y / 1,2,0 / 3,4,1",
        "# a,b,y / 1,2,0 / 3,4,1",
        "# a\tb\ty / 1\t2\t0 / 3\t4\t1",
        "# three more words / a b y / 1 2 0 / 3 4 1",
    ],
)
def test_numpys_header(text):
    assert contents(read(text)) == {"a": [1, 3], "b": [2, 4], "y": [0, 1]}


def test_names_from_a_comment_are_told():
    assert codes(read("# Iris data set / 1 2 3 / 4 5 6")) == ["names-commented"]
    assert codes(read("# a,b,y / 1,2,3 / 4,5,6")) == ["names-commented"]
    assert codes(read("#,b,y / 1,2,3 / 4,5,6")) == []


def test_a_comment_or_a_name_that_is_not_numpys_header():
    assert codes(read("# Iris data set / 1,2,3 / 4,5,6")) == ["lines-skipped", "no-header"]
    assert list(contents(read("# legs,y / 2,bird / 4,cat"))) == ["# legs", "y"]
    assert codes(read("# Made by Ann today / 1 2 0 / 3 4 1")) == ["lines-skipped", "no-header"]
    assert read("# a b y / 1 2 0 / 3 4 1", header=False).rows == 2


def test_numbers_between_spaces_and_a_tab_before_the_name():
    text = '18.0   8   307.0   3504.   70  1\t"big red car" / 25.0   4   ?       2046.   71  1\t"small car"'
    assert list(contents(read(text)).values()) == [
        *([18, 25], [8, 4], [307, None], [3504, 2046], [70, 71], [1, 1]),
        ["big red car", "small car"],
    ]


@pytest.mark.parametrize(
    "header",
    ["c|d|d / ||class", "continuous|1 2|high low / unit=cm||class", "c|d|d / ||", "c|d|d / ", "c|d|d / ||c"],
)
def test_oranges_header(header):
    table = read(f"len|legs|kind / {header} / 1.1|2|low / 4.3|1|high / 1.2|2|low".replace("|", "\t"))
    assert contents(table) == {
        "len": [1.1, 4.3, 1.2],
        "legs": ["2", "1", "2"],
        "kind": ["low", "high", "low"],
    }
    assert codes(table) == ["kinds-declared"]


def test_oranges_flags():
    table = read(
        "name,kind,legs,old,size / string,d,d,c,c / meta,class,,i / Rex,dog,4,1,30 / Tweety,bird,2,2,5"
    )
    assert contents(table) == {"legs": ["4", "2"], "size": [30, 5], "kind": ["dog", "bird"]}
    assert codes(table) == ["kinds-declared", "columns-left-out", "class-moved"]
    assert "“name”, “old”" in str(table.notes[1])


KEEL = """@relation pets
@attribute Kind{dog, bird}
@attribute Size real[5.0,30.0]
@attribute Tag integer [1, 2]
@attribute Legs integer [2, 4]
@inputs Size, Legs
@outputs Kind
@data
dog, 30.0, 1, 4
bird, <null>, 2, 2
"""


def test_keel():
    table = read(KEEL)
    assert list(contents(table).items()) == [
        ("Size", [30, None]),
        ("Legs", [4, 2]),
        ("Kind", ["dog", "bird"]),
    ]
    assert codes(table) == ["columns-left-out", "class-moved"]
    assert "Line 7 names “Sort”" in str(refusal(KEEL.replace("@outputs Kind", "@output Sort")))


def test_leading_zeros_are_told():
    table = read("zip,n,code,y / 01067,0,A1,a / ?,0.5,007,b / 10115,10,B2,a")
    assert [(note.code, note.args) for note in table.notes] == [
        ("leading-zeros", {"column": "zip", "cell": "01067"})
    ]


def lines(rows, sign):
    return "\n".join(sign.join(map(str, row)) for row in rows)


def orange(names, rows):
    return lines([names, ["c"] * len(names), [""] * (len(names) - 1) + ["class"], *rows], "\t")


# How to write names and rows, and how many rows of the file the names take.
FORMS = {
    "csv": (lambda names, rows: f"Lab 3\n\n{lines([names, *rows], ',')}\nSource: Ann", 1),
    "list": (lambda names, rows: str([names, *rows]), 1),
    "list of lines": (lambda names, rows: "# rows\nx = " + str([names, *rows]).replace("], ", "],\n"), 1),
    "labels": (lambda names, rows: f"data = {rows}\nlabels = {names}", 0),
    "matlab": (lambda names, rows: f"x = [{lines([map(repr, names), *rows], ' ')}];".replace("\n", "; "), 1),
    "numpy": (lambda names, rows: f"# Made in 2024\n# {','.join(names)}\n{lines(rows, ',')}", 1),
    "numpy with spaces": (lambda names, rows: f"# {lines([names, *rows], ' ')}", 1),
    "orange": (orange, 3),
}


@pytest.mark.parametrize("form", FORMS)
def test_decisions_give_the_same_table_and_the_header_can_be_data(form):
    rng, (write, header_rows) = random.Random(form), FORMS[form]
    for _ in range(10):
        names = [f"name{at}" for at in range(rng.randint(2, 6))]
        rows = [[rng.randrange(400) / 4 for _ in names] for _ in range(rng.choice([3, 9, 200]))]
        text = write(names, rows)
        table = read(text)  # which also reads it with its own decisions
        assert contents(table) == dict(zip(names, map(list, zip(*rows, strict=True)), strict=True)), text
        decided = table.decided.model_dump()
        assert read(text, **decided).decided == table.decided
        bare = read(text, **decided | {"header": False, "typos": "text"})
        assert bare.rows == len(rows) + header_rows, text
        if header_rows:
            assert [cells(column, np.arange(1))[0] for column in bare.columns] == names
