"""Trees that real Weka and rpart print."""

import shutil
import textwrap
from pathlib import Path

import pytest
from scipy.io.arff import loadarff

from gaintree.formats.json_writer import document
from tests.engine.peers import programs
from tests.formats.printout_checks import check_answers, check_exports, counts, opened, random_rows
from tests.support import unavailable

MAKERS = Path(__file__).parent / "makers"
RANDOM = {
    "two": lambda: random_rows(1, ["no", "yes (sure)"], missing=0.1),
    "three": lambda: random_rows(2, ["b: c", "2 1", "a"]),
    "six": lambda: random_rows(3, "fedcba", count=400),
    "amounts": lambda: random_rows(4, (), missing=0.05),
}
J48 = [
    *(f"{table} J48" for table in ("iris", "labor", "diabetes", "two", "three")),
    *("labor J48 -U", "two J48 -U -M 1", "two J48 -B", "three J48 -B", "two J48 -M 150"),
]
# Weka 3.9.7 comes without Id3, and its J48 -R fails.
ONLY_3_6 = ["two J48 -R", "contact-lenses Id3", "weather.nominal Id3"]
RPART = [
    *(f"{table} 7 plain" for table in ("iris", "labor", "diabetes", "cpu", *RANDOM)),
    *("two 7 deep", "two 7 stump", "two 7 weights", "two 7 loss", "two 3 plain", "amounts 3 plain"),
]


def rows_of(table):
    if table in RANDOM:
        return RANDOM[table]()
    cells, meta = loadarff(programs.weka_example(table))
    texts = ([cell.decode() if isinstance(cell, bytes) else str(cell) for cell in row] for row in cells)
    return [{n: "?" if cell == "nan" else cell for n, cell in zip(meta, row, strict=True)} for row in texts]


def arff(table, folder):
    if table not in RANDOM:
        return programs.weka_example(table)
    rows, lines = rows_of(table), ["@relation rows"]
    for name in rows[0]:
        values = sorted({row[name] for row in rows if isinstance(row[name], str)} - {"?"})
        lines.append(
            f"@attribute '{name}' " + ("{" + ",".join(map(repr, values)) + "}" if values else "real")
        )
    lines += ["@data", *(",".join(map(repr, row.values())).replace("'?'", "?") for row in rows)]
    (path := folder / f"{table}.arff").write_text("\n".join(lines) + "\n")
    return path


def tsv(table, folder):
    rows = rows_of(table)
    lines = [rows[0], *(map(str, row.values()) for row in rows)]
    (path := folder / f"{table}.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
    return path


def printed(command, jobs, write, folder):
    """By job, the printout and the maker's answers."""
    lines = [[folder / job, write(job.split()[0], folder), *job.split()[1:]] for job in jobs]
    answers = programs.run(command, lines)
    return {
        job: ((folder / job).read_text(), line.split("\t")) for job, line in zip(jobs, answers, strict=True)
    }


def run_weka(jar, jobs, folder):
    if not (shutil.which("javac") and jar.exists()):
        unavailable("This needs the JDK, Debian's weka, and for Weka 3.9.7 WEKA_WRAPPER.")
    return printed(["java", f"-Duser.home={folder}", "-cp", jar, MAKERS / "Printer.java"], jobs, arff, folder)


@pytest.fixture(scope="module")
def old_weka(tmp_path_factory):
    return run_weka(programs.WEKA_JAR, J48 + ONLY_3_6, tmp_path_factory.mktemp("weka"))


@pytest.fixture(scope="module")
def new_weka(tmp_path_factory):
    return run_weka(programs.NEW_WEKA_JAR, J48, tmp_path_factory.mktemp("weka"))


@pytest.fixture(scope="module")
def rpart(tmp_path_factory):
    if not programs.has_rpart():
        unavailable("R or rpart is not installed (Debian: r-cran-rpart).")
    return printed(["Rscript", MAKERS / "printer.R"], RPART, tsv, tmp_path_factory.mktemp("rpart"))


@pytest.mark.parametrize("job", J48 + ONLY_3_6)
def test_a_run_of_weka_3_6_answers_as_weka(job, old_weka):
    text, answers = old_weka[job]
    check_answers(opened(text), rows_of(job.split()[0]), answers)
    check_exports(opened(text))


@pytest.mark.parametrize("job", J48)
def test_a_run_of_weka_3_9_answers_as_weka(job, new_weka):
    text, answers = new_weka[job]
    check_answers(opened(text), rows_of(job.split()[0]), answers)


def test_wekas_counts_are_known_only_among_two_classes(old_weka):
    two, three = opened(old_weka["diabetes J48"][0]), opened(old_weka["iris J48"][0])
    assert counts(two) == {"tested_negative": 500, "tested_positive": 268}
    assert (two.model.source.counted, two.model.source.blends) == (True, True)
    assert (three.model.source.counted, three.model.source.blends, three.weight[0]) == (False, False, 150)
    assert opened(old_weka["three J48"][0]).model.classes == ("2 1", "a", "b: c")


@pytest.mark.parametrize("job", RPART)
def test_a_printout_of_rpart_answers_as_rpart(job, rpart):
    (text, answers), (table, digits, way) = rpart[job], job.split()
    tree = opened(text)
    largest = max(map(float, answers)) if tree.model.regression else 0
    check_answers(tree, rows_of(table), answers, 5 * largest * 10 ** -int(digits), least_sure=0.3)
    check_exports(tree)
    assert tree.model.source.digits == int(digits)
    if tree.model.source.counted and not tree.model.regression:
        classes = [[*row.values()][-1] for row in rows_of(table)]
        assert counts(tree) == {name: classes.count(name) for name in classes}
    if table != "six":
        assert tree.model.source.counted == (way in ("plain", "deep"))


def test_rparts_lines_may_be_wrapped_or_marked(rpart):
    text = rpart["two 7 deep"][0]
    lines = text.splitlines()
    for pasted in (
        ["> print(fit)", *lines, "> "],
        [f"## {line}" for line in lines],
        *(
            [line[at : at + width] for line in lines for at in range(0, len(line), width)]
            for width in (50, 61)
        ),
        [part for line in lines for part in textwrap.wrap(line, 70, break_on_hyphens=False)],
    ):
        assert document(opened("\r\n".join(pasted))) == document(opened(text))
