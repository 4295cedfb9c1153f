"""Every kind of data gives the tree of its file, and its types are believed."""

import io
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import gaintree
from tests.support import grown
from webapp.folders import DATA

KINDS = {
    "pandas": lambda frame: frame,
    "pandas with an index": lambda frame: frame.set_axis([f"r{row}" for row in frame.index]),
    "objects": lambda frame: frame.astype(object),
    "nullable": lambda frame: frame.convert_dtypes(),
    "polars": lambda frame: pl.DataFrame(frame.to_dict("list")),
    "arrow in chunks": lambda frame: pa.Table.from_batches(pa.table(frame).to_batches(2)),
    "columns": lambda frame: frame.to_dict("list"),
    "dicts": lambda frame: frame.to_dict("records"),
    "named tuples": lambda frame: frame.to_records(index=False),
    "read": gaintree.read,
    "text": lambda frame: frame.to_csv(index=False),
    "open file": lambda frame: io.StringIO(frame.to_csv(index=False)),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["tennis", "fish", "weather", "watermelon-3", "regression"])
def test_each_kind_of_data_grows_the_tree_of_the_file(kind, name):
    path = DATA / f"{name}.tsv"
    frame = pd.read_csv(path, sep="\t", dtype={"windy": str, "Windy": str})
    tree, of_file = gaintree.grow(KINDS[kind](frame)), gaintree.grow(path)
    assert tree.export("txt") == of_file.export("txt")
    assert of_file.nodes == len(grown(path.read_bytes()).tree) > 1
    assert tree.predict(KINDS[kind](frame)).tolist() == of_file.predict(path).tolist()


def test_arrays_and_rows_go_by_position(iris):
    X, y = iris.iloc[:, :4].to_numpy(), iris.iloc[:, 4].to_numpy()
    tree = gaintree.grow(X, y, preset="cart")
    assert tree.features == ["x0", "x1", "x2", "x3"]
    for rows in (X, X.tolist(), pd.DataFrame(X), iris.iloc[:, :4]):
        assert tree.predict(rows).tolist() == y.tolist()
    assert gaintree.grow(iris, preset="cart").predict(X).tolist() == y.tolist()


def test_labels_of_columns_need_not_be_text():
    frame = pd.DataFrame([["a", "p", "u"], ["b", "q", "u"], ["b", "q", "v"]])
    tree = gaintree.grow(frame, target=0, ignore=2)
    assert (tree.target, tree.features) == ("0", ["1"])
    assert tree.predict(frame).tolist() == ["a", "b", "b"]


@pytest.mark.parametrize(
    "labels",
    [
        [0, 1, 2, 1],
        [True, False, False, True],
        ["1", "01", "NA", "?"],
        ["", "a  b", "None", ""],
        pd.Categorical([20, 10, 10, 20]),
        pd.array([3, 1, 1, 3], "Int8"),
    ],
)
def test_labels_come_back_as_they_were_given(labels):
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "y": labels})
    tree = gaintree.grow(frame)
    assert [(type(v), v) for v in tree.predict(frame).tolist()] == [(type(v), v) for v in frame.y.tolist()]
    assert tree.classes[tree.predict_proba(frame).argmax(axis=1)].tolist() == frame.y.tolist()


def test_text_stays_text_and_floats_stay_numbers():
    frame = pd.DataFrame({"code": ["1", "NA", "?", "1.0", None], "f": [0.0, 1, 0, 1, 0], "y": list("abcda")})
    tree = gaintree.grow(frame, keep="code")
    assert tree.gains()["known"].to_pylist() == [0.8, 1]
    assert tree.gains()["threshold"].to_pylist() == [None, 0.5]
    assert tree.predict(frame[:4]).tolist() == list("abcd")
    assert not len(gaintree.grow(frame, target="f").classes)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"size": pd.Categorical(["L", "S", "M"], ["S", "M", "L"])}),
        pl.DataFrame({"size": pl.Series(["L", "S", "M"], dtype=pl.Enum(["S", "M", "L"]))}),
    ],
)
def test_categories_keep_their_order(frame):
    assert gaintree.grow(frame, ["c", "a", "b"]).export("nested").split('"')[3::4] == ["S", "M", "L"]
    assert gaintree.grow({"x": [1.5, 2, 3]}, frame["size"]).classes.tolist() == ["S", "M", "L"]


@pytest.mark.parametrize(
    ("cells", "branch"),
    [
        (np.array([0.1, 0.7], np.float32), "<= 0.4"),
        (np.array([0.1, 0.7], np.float16), "<= 0.4"),
        (pd.arrays.SparseArray([0.1, 0.7]), "<= 0.4"),
        ([Decimal("0.1"), Decimal("0.7")], "<= 0.4"),
        ([date(2024, 1, 1), date(2024, 1, 3)], "<= 2024-01-02"),
        (pd.to_datetime(["1960-01-01", "1960-01-03"]), "<= 1960-01-02"),
        (pd.to_datetime(["2024-01-01 09:00+08:00", "2024-01-01 11:00+08:00"]), "<= 2024-01-01 02:00:00"),
        (np.array(["2024-01-01T10:00", "2024-01-01T12:00"], "datetime64[m]"), "<= 2024-01-01 11:00:00"),
        ([timedelta(seconds=10), timedelta(seconds=30)], "<= 20"),
        ([True, False], "= True"),
        (pd.cut([1, 7], [0, 5, 10]), "= (0, 5]"),
        (pd.period_range("2024-01", periods=2, freq="M"), "= 2024-01"),
        (["a", 1], "= 1"),
    ],
)
def test_each_type_is_split_in_its_own_terms(cells, branch):
    frame = pd.DataFrame({"x": cells, "y": ["p", "q"]})
    tree = gaintree.grow(frame)
    assert f"x {branch}:" in tree.export("txt")
    assert tree.predict(frame).tolist() == ["p", "q"]
    assert tree.predict_proba(frame.reindex([0, 2])).tolist() == [[1, 0], [0.5, 0.5]]


def test_times_meet_a_tree_of_days_and_days_a_tree_of_times():
    days, times = (
        pd.to_datetime(["2024-01-01", "2024-01-03"]),
        pd.to_datetime(["2024-01-02 23:00", "2024-01-03 01:00"]),
    )
    assert gaintree.grow({"t": days}, ["p", "q"]).predict({"t": times}).tolist() == ["p", "q"]
    assert gaintree.grow({"t": times}, ["p", "q"]).predict({"t": days + pd.Timedelta(days=1)})[1] == "q"
    assert (gaintree.grow({"x": [0.5, 1.5]}, days).predict([[0.5], [1.5]]) == days).all()


def test_what_is_changed_is_noted():
    data = {"id": range(8), "m": ["a", 1] * 4, "s": ["u", "u "] * 4, "big": [2**60] * 8, "none": [None] * 8}
    tree = gaintree.grow(data, list("pq") * 4)
    for word in ("mixes types", "was read as “u”", "15 digits", "identifier: id"):
        assert word in repr(tree)
        assert word in tree._repr_html_()


def test_a_tree_does_not_follow_changes_to_the_array():
    X = np.asfortranarray([[0.5], [1.5]])
    tree = gaintree.grow(X, ["p", "q"])
    X[:] = 0
    assert tree.gains()["gain"].to_pylist() == [1]


def test_a_column_that_is_left_out_may_hold_anything():
    assert gaintree.grow({"l": [[1], [2]], "x": ["a", "b"], "y": ["p", "q"]}, ignore="l").features == ["x"]


def test_the_limits_of_a_server_do_not_bind():
    assert len(gaintree.read(np.zeros((2, 2001))).columns) == 2001
    assert len(gaintree.read({"x": np.zeros(2_000_001)})) == 2_000_001


def test_reading_options_reach_the_reader():
    table = gaintree.read(b"1;-9;a\n2;5;b\n", header=False, names=["u", "v", "y"], missing=-9)
    assert table.to_arrow().to_pydict() == {"u": [1, 2], "v": [None, 5], "y": ["a", "b"]}


SMALL = {"x": ["a", "b"], "y": ["p", "q"]}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gaintree.grow("nowhere.csv"), "nowhere.csv"),
        (lambda: gaintree.open("nowhere.json"), "nowhere.json"),
        (lambda: gaintree.grow(DATA), "Cannot read"),
        (lambda: gaintree.grow(None), "NoneType"),
        (lambda: gaintree.grow(pd.DataFrame()), "no rows"),
        (lambda: gaintree.grow(pd.Series([1, 2])), "rows and columns"),
        (lambda: gaintree.grow(pl.Series([1, 2])), "rows and columns"),
        (lambda: gaintree.grow([[1, 2], [3]]), "same length"),
        (lambda: gaintree.grow({"x": [1], "y": [1, 2]}), "same length"),
        (lambda: gaintree.grow({"y": ["p", "q"]}), "beside the target"),
        (lambda: gaintree.grow({"x": [1, np.inf], "y": [1, 2]}), "infinite in row 2"),
        (lambda: gaintree.grow({"x": [[1], [2]], "y": [1, 2]}), "has the type list"),
        (lambda: gaintree.grow({"x": ["\ud800", "a"], "y": [1, 2]}), "Unicode"),
        (lambda: gaintree.grow(np.ones((2, 2), complex)), "complex"),
        (lambda: gaintree.grow(SMALL, [1]), "2 rows, and 1 labels"),
        (lambda: gaintree.grow(SMALL, np.ones((2, 2))), "one column"),
        (lambda: gaintree.grow(SMALL, "y"), "use target"),
        (lambda: gaintree.grow(SMALL, [1, 2], target="y"), "Choose one"),
        (lambda: gaintree.grow(SMALL, pd.Series([1, 2], name="y")), "both the target"),
        (lambda: gaintree.grow(SMALL, target="yy"), "Did you mean “y”"),
        (lambda: gaintree.grow(SMALL, maxdepth=1), "Did you mean max_depth"),
        (lambda: gaintree.grow(SMALL, preset="c5"), "preset must be"),
        (lambda: gaintree.grow(SMALL, header=False), "gaintree.read"),
        (lambda: gaintree.read(SMALL, header=False), "no file"),
        (lambda: gaintree.read(b"a,b\n1,2", colour=1), "no field colour"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(gaintree.Refusal, match=cause):
        call()


def test_an_open_file_that_cannot_be_read_is_refused(tmp_path):
    (path := tmp_path / "gbk.csv").write_bytes("天气,打球\n晴,是\n".encode("gbk"))
    with path.open(encoding="utf-8") as file, pytest.raises(gaintree.Refusal, match="can't decode"):
        gaintree.read(file)
    with pytest.raises(gaintree.Refusal, match="closed file"):
        gaintree.read(file)
