import json
import re
import socket
import subprocess

import pytest

from gaintree.tables.writer import to_tsv
from tests.support import COMMAND, example, tsv
from tests.tables.reading import read
from webapp.cli import main
from webapp.folders import DATA


@pytest.fixture
def run(monkeypatch, capsysbinary, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("fish", "tennis", "loans"):
        (tmp_path / f"{name}.tsv").write_bytes(example(name))

    def run(*words):
        monkeypatch.setattr("sys.argv", ["gaintree", *map(str, words)])
        status = 0
        try:
            main()
        except SystemExit as stop:
            status = stop.code
        out, err = capsysbinary.readouterr()
        return status, out.decode(), err.decode()

    return run


def test_grow_prints_the_tree_and_keeps_notes_apart(run):
    status, out, err = run("grow", "tennis.tsv", "--max-depth", 1, "--ignore", "Outlook", "--ignore", "Wind")
    assert (status, out) == (0, "Humidity = High: No (7/3)\nHumidity = Normal: Yes (7/1)\n")
    assert "identifier: Day" in err


@pytest.mark.parametrize(
    ("name", "start"), [("t.png", b"\x89PNG"), ("t.SVG", b"<?xml"), ("t.json", b'{"id": 0')]
)
def test_the_outputs_ending_chooses_the_format(run, tmp_path, name, start):
    assert run("grow", "loans.tsv", "--output", name)[:2] == (0, "")
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("saved", ["t.json", "t.nested"])
def test_grow_draws_and_exports_a_saved_tree(run, tmp_path, saved):
    run("grow", "loans.tsv", "-o", saved)
    assert run("grow", saved, "--format", "nested")[1] == run("grow", "loans.tsv", "--format", "nested")[1]
    assert run("grow", saved, "-o", "z.png")[0] == 0
    assert (tmp_path / "z.png").read_bytes().startswith(b"\x89PNG")
    assert "needs a table. (--max-depth)" in run("grow", saved, "--max-depth", 1)[2]


def test_gains_lines_up_chinese_names(run):
    lines = run("gains", "loans.tsv")[1].splitlines()
    assert lines[5].startswith("年龄                     0.083")
    assert lines[7].startswith("有自己的房子             0.420")
    assert json.loads(run("gains", "loans.tsv", "--node", 1, "--format", "json")[1])["chosen"] == "有工作"


def test_a_nested_dict_classifies_rows(run, tmp_path):
    (tmp_path / "tree.txt").write_text("{'no surfacing': {0: 'no', 1: {'flippers': {0: 'no', 1: 'yes'}}}}")
    (tmp_path / "bare.tsv").write_bytes(tsv("1|0 / 1|1"))
    results = json.loads(run("classify", "tree.txt", "bare.tsv", "--format", "json")[1])["results"]
    assert [result["prediction"] for result in results] == ["no", "yes"]


def test_a_saved_tree_classifies_rows_with_or_without_a_header(run, tmp_path):
    run("grow", "fish.tsv", "-o", "tree.json")
    (tmp_path / "named.tsv").write_bytes(tsv("flippers|no surfacing / 1|1"))
    (tmp_path / "bare.tsv").write_bytes(tsv("1|0 / 1|1"))
    assert run("classify", "tree.json", "named.tsv")[1].splitlines()[1] == "1\t1\tyes\t0\t1"
    results = json.loads(run("classify", "tree.json", "bare.tsv", "--format", "json")[1])["results"]
    assert [result["prediction"] for result in results] == ["no", "yes"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["grow", "absent.tsv"], "absent.tsv"),
        (["grow", "fish.tsv", "--target", "bird"], "no column “bird”"),
        (["grow", "fish.tsv", "--max-depth", "x"], "whole number"),
        (["grow", "fish.tsv", "--splits", "{"], "--splits"),
        (["grow", "fish.tsv", "-o", "tree.gif"], "png, svg"),
        (["grow", "fish.tsv", "-o", "no/such/tree.txt"], "tree.txt"),
        (["gains", "fish.tsv", "--node", "9"], "no node 9"),
        (["classify", "fish.tsv", "fish.tsv"], "no nested dict"),
        (["prune"], "prune"),
        (["evaluate", "fish.tsv", "--folds", "3", "--leave-one-out"], "Choose one"),
    ],
)
def test_bad_input_gives_one_line(run, words, cause):
    status, out, err = run(*words)
    assert (status != 0, out, err.count("\n"), cause in err) == (True, "", 1, True), err


def test_a_port_in_use_gives_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = ["--port", str(taken.getsockname()[1]), "--home", tmp_path, "--no-browser"]
        done = subprocess.run(COMMAND + options, capture_output=True, text=True, check=False, timeout=60)
    assert (done.returncode, done.stderr.count("\n"), "--port" in done.stderr) == (1, 1, True)


def test_zhous_pruning_and_its_evaluation(run):
    held = DATA / "watermelon-validation.tsv"
    recipe = [
        DATA / "watermelon-pruning.tsv",
        "--splits",
        '{"feature": "脐部"}',
        "--prune",
        "validation-first",
        "--validation",
        held,
    ]
    steps = json.loads(run("pruning", *recipe, "--format", "json")[1])["steps"]
    assert [(round(7 * step["kept"]), round(7 * step["as_leaf"])) for step in steps] == [
        (5, 3),
        (4, 5),
        (5, 5),
    ]
    assert "do not split" in run("pruning", *recipe)[1]
    assert "chosen" in run("pruning", *recipe, "--curve")[1]
    assert re.search(r"\nAccuracy +71.4%", run("evaluate", *recipe, "--test", held)[1])


def test_evaluate_gives_the_same_folds_for_the_same_seed(run):
    results = [run("evaluate", "tennis.tsv", "--seed", seed, "--format", "json")[1] for seed in (1, 1, 2)]
    assert json.loads(results[0])["roc"] == json.loads(results[1])["roc"] != json.loads(results[2])["roc"]


def test_each_target_gets_a_file(run, tmp_path):
    run("grow", "tennis.tsv", "--target", "Wind", "--target", "PlayTennis", "-o", "t.json")
    assert json.loads((tmp_path / "t-Wind.json").read_bytes())["model"]["recipe"]["ignore"] == ["PlayTennis"]
    assert (tmp_path / "t-PlayTennis.json").exists()


def test_options_forgive_the_case_of_a_column(run):
    assert run("grow", "tennis.tsv", "--target", "wind", "--ignore", "OUTLOOK") == run(
        "grow", "tennis.tsv", "--target", "Wind", "--ignore", "Outlook"
    )


def test_the_outputs_ending_chooses_how_predictions_are_written(run, tmp_path):
    run("grow", "loans.tsv", "-o", "tree.json")
    classify = "classify", "tree.json", "loans.tsv"
    printed = run(*classify)[1]
    for name in ("out.CSV", "out.xlsx", "out.txt", "out.json"):
        assert run(*classify, "-o", name)[:2] == (0, "")
    assert (tmp_path / "out.txt").read_bytes().decode() == printed
    for_excel = "\ufeff" + printed.replace("\t", ",").replace("\n", "\r\n")
    assert (tmp_path / "out.CSV").read_bytes().decode() == for_excel
    assert (book := (tmp_path / "out.xlsx").read_bytes()).startswith(b"PK")
    assert to_tsv(read(book)) == printed
    assert len(json.loads((tmp_path / "out.json").read_bytes())["results"]) == 15
    run(*classify, "--format", "tsv", "-o", "told.csv")
    assert (tmp_path / "told.csv").read_bytes().decode() == printed


def test_a_given_tree_gets_gains_errors_and_an_explanation(run, tmp_path):
    (tmp_path / "stump.txt").write_text("Wind = Weak: Yes\nWind = Strong: No\n")
    assert "0.247" in run("gains", "tennis.tsv", "--tree", "stump.txt")[1]
    assert "5 of 14 rows" in run("evaluate", "tennis.tsv", "--tree", "stump.txt")[1]
    assert "Wind = Weak: Yes (8/2)" in run("grow", "tennis.tsv", "--tree", "stump.txt")[1]
    assert json.loads(run("why", "stump.txt", "tennis.tsv", "--format", "json")[1])["node"] == 0
    status, _out, err = run("gains", "tennis.tsv", "--tree", "stump.txt", "--max-depth", 1)
    assert (status, "--max-depth" in err) == (1, True)
