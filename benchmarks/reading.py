"""Time reading, matching and writing tables: `uv run --with pandas python -m benchmarks.reading`.

Arguments choose the sizes, by number, and the lines, by name: `... 24 10000 CSV xlsx`.
"""

import io
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.report import Result, Runs, fastest, show
from gaintree.engine.recipe import Recipe
from gaintree.tables.datasets.matching import read_rows
from gaintree.tables.datasets.prepare import prepare
from gaintree.tables.options import Limits, Reading
from gaintree.tables.reader import read_table
from gaintree.tables.table import Table
from gaintree.tables.values.arrow_strings import Texts
from gaintree.tables.writer import to_csv, to_xlsx

SIZES = (24, 10_000, 1_000_000)
COLUMNS = 10
WORDS = ("low", "medium", "high", "none")
LIMITS = Limits()

Rng = np.random.Generator
Cells = Callable[[Rng, int], Texts]  # a column of so many rows
Work = Callable[[], object]


def words(rng: Rng, rows: int, choices: tuple[str, ...] = WORDS) -> Texts:
    return pa.array(choices).take(rng.integers(len(choices), size=rows))


def numbers(rng: Rng, rows: int) -> Texts:
    return pa.array((rng.normal(size=rows) * 30).round(4)).cast(pa.string())


def counts(rng: Rng, rows: int) -> Texts:
    return pa.array(rng.integers(1, 3, rows)).cast(pa.string())


def names(rng: Rng, rows: int) -> Texts:
    return around("item ", pa.array(rng.integers(rows // 4, size=rows)).cast(pa.string()), "")


def moments(rng: Rng, rows: int, form: str) -> Texts:
    return pc.strftime(pa.array(rng.integers(10**9, size=rows), pa.timestamp("s")), form)


def around(before: str, cells: Texts, after: str) -> Texts:
    return pc.binary_join_element_wise(before, cells, after, "")


def changed(cells: Cells, change: Callable[[Texts], Texts]) -> Cells:
    return lambda rng, rows: change(cells(rng, rows))


def with_missing(cells: Cells) -> Cells:
    return lambda rng, rows: pc.if_else(rng.random(rows) < 0.2, "?", cells(rng, rows))


def text(
    rows: int,
    kinds: tuple[Cells, ...] = (numbers, words),
    sign: str = ",",
    line: str = "{}\n",
    width: int = COLUMNS,
    encoding: str = "utf-8",
) -> bytes:
    """Columns of each kind in turn. `line` is what surrounds a row."""
    rng, (before, after) = np.random.default_rng(0), line.split("{}")
    columns = [kinds[at % len(kinds)](rng, rows) for at in range(width)]
    lines = around(before, pc.binary_join_element_wise(*columns, sign), after).to_pylist()
    return "".join([line.format(sign.join(f"x{at}" for at in range(width))), *lines]).encode(encoding)


def markdown(rows: int) -> bytes:
    return text(rows, sign=" | ", line="| {} |\n").replace(b"\n", b"\n|" + b"---|" * COLUMNS + b"\n", 1)


def arff(rows: int, quote: str = "") -> bytes:
    values = tuple(f"{quote}{word}{quote}" for word in WORDS)
    kinds = ["numeric", "{" + ",".join(values) + "}"]
    head = "".join(f"@attribute x{at} {kinds[at % 2]}\n" for at in range(COLUMNS))
    body = text(rows, (numbers, partial(words, choices=values))).partition(b"\n")[2]
    return f"@relation drawn\n{head}@data\n".encode() + body


def table_of(content: bytes) -> Table:
    return read_table(content, Reading(), LIMITS)


def workbook(rows: int, kind: str = "xlsx") -> bytes:
    content = to_xlsx(table_of(text(rows)))
    if kind == "xlsx":
        return content
    with TemporaryDirectory() as folder:
        Path(folder, "table.xlsx").write_bytes(content)
        profile = f"-env:UserInstallation={Path(folder).as_uri()}"
        command = ["soffice", profile, "--convert-to", kind, "table.xlsx"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return Path(folder, f"table.{kind}").read_bytes()


class Line(NamedTuple):
    """For so many rows, our work, and that of pandas given the module."""

    works: Callable[[int], tuple[Work, Callable[[Any], object] | None]]
    most_rows: int = SIZES[-1]


def reading(
    write: Callable[[int], bytes], most_rows: int = SIZES[-1], by: str | None = "read_csv", **told: object
) -> Line:
    """pandas is `told` the file's form, which gaintree has to find."""

    def works(rows: int) -> tuple[Work, Callable[[Any], object] | None]:
        content = write(rows)
        theirs = (lambda pandas: getattr(pandas, by)(io.BytesIO(content), **told)) if by else None
        return partial(table_of, content), theirs

    return Line(works, most_rows)


def counting(rows: int) -> tuple[Work, None]:
    content = text(rows, (words,) * (COLUMNS - 1) + (counts,))
    return lambda: prepare(table_of(content), Recipe(weight=f"x{COLUMNS - 1}")), None


def matching(kinds: tuple[Cells, ...], rows: int) -> tuple[Work, Callable[[Any], object]]:
    content = text(rows, kinds)
    model = prepare(table_of(content), Recipe(keep=[f"x{at}" for at in range(COLUMNS)])).model
    ours = partial(read_rows, content, model, range(len(model.features)), Reading(), LIMITS)
    return ours, lambda pandas: pandas.read_csv(io.BytesIO(content))


def writing(write: Callable[[Table], bytes], by: str, rows: int) -> tuple[Work, Callable[[Any], object]]:
    content = text(rows)
    frame = import_module("pandas").read_csv(io.BytesIO(content)) if find_spec("pandas") else None
    return partial(write, table_of(content)), lambda pandas: getattr(frame, by)(io.BytesIO(), index=False)


def of(*kinds: Cells, **form: Any) -> Callable[[int], bytes]:
    return partial(text, kinds=kinds, **form)


chinese = partial(words, choices=("青绿", "乌黑", "浅白", "稍蜷"))
dates, times = partial(moments, form="%d.%m.%Y"), partial(moments, form="%Y-%m-%d %H:%M:%S")
commas = changed(numbers, lambda cells: pc.replace_substring(cells, ".", ","))
percentages = changed(numbers, lambda cells: around("", cells, "%"))
padded = [changed(cells, lambda cells: pc.utf8_rpad(cells, 9)) for cells in (numbers, words)]
SHEET = 100_000  # rows
LINES = {
    "CSV": reading(text),
    "CSV of words": reading(of(words)),
    "CSV of numbers": reading(of(numbers)),
    "CSV with gaps": reading(of(with_missing(numbers), with_missing(words)), na_values="?"),
    "CSV of many values": reading(of(numbers, names)),
    "CSV of 1,000 columns": reading(partial(text, width=1000), 10_000),
    "quoted CSV": reading(partial(text, sign='","', line='"{}"\r\n')),
    "decimal commas": reading(of(commas, words, sign=";"), sep=";", decimal=","),
    "percentages": reading(of(percentages, words)),
    "dates": reading(of(dates, words), parse_dates=[*range(0, COLUMNS, 2)], dayfirst=True),
    "dates with times": reading(of(times, words), parse_dates=[*range(0, COLUMNS, 2)]),
    "GBK": reading(of(numbers, chinese, encoding="gbk"), encoding="gbk"),
    "UTF-16": reading(of(numbers, chinese, sign="\t", encoding="utf-16"), sep="\t", encoding="utf-16"),
    "full-width commas": reading(of(numbers, chinese, sign="，"), sep="，", engine="python"),
    "aligned text": reading(of(*padded, sign="  "), sep=r"\s+"),
    "Markdown": reading(markdown, sep="|", skiprows=[1], skipinitialspace=True),
    "Python lists": reading(partial(text, sign="', '", line="['{}'],\n"), SHEET, by=None),
    "ARFF": reading(arff, skiprows=COLUMNS + 2, header=None),
    "quoted ARFF": reading(partial(arff, quote="'"), skiprows=COLUMNS + 2, header=None, quotechar="'"),
    "xlsx": reading(workbook, SHEET, "read_excel", engine="calamine"),
    **{
        kind: reading(partial(workbook, kind=kind), 10_000, "read_excel", engine="calamine")
        for kind in ("xls", "ods")
        if shutil.which("soffice")
    },
    "counts, written out": Line(counting),
    "rows to classify": Line(partial(matching, (numbers, words))),
    "rows of many values": Line(partial(matching, (names, words))),
    "writing CSV": Line(partial(writing, to_csv, "to_csv")),
    "writing xlsx": Line(partial(writing, to_xlsx, "to_excel"), SHEET),
}


def processor_time(work: Work) -> Result:
    """Of all threads, and of the process that unpacks a workbook."""

    def clock() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return process_time() + children.ru_utime + children.ru_stime

    start = clock()
    work()
    return Result(clock() - start)


def figures(line: Line, rows: int) -> str:
    """Our time, with that of pandas in brackets."""
    ours, theirs = line.works(min(rows, line.most_rows))
    runs: Runs = {"ours": partial(processor_time, ours)}
    if theirs and find_spec("pandas"):
        runs["theirs"] = partial(processor_time, partial(theirs, import_module("pandas")))
    best = fastest(runs, 20 if rows < 1000 else 5 if rows < SHEET else 2)
    remark = f", {line.most_rows:,} rows" if rows > line.most_rows else ""
    return f"{best['ours']}" + (f" ({best['theirs']})" if "theirs" in best else "") + remark


def main() -> None:
    sizes = [int(word) for word in sys.argv[1:] if word.isdigit()] or SIZES
    show("Work", *(f"{rows:,} rows" for rows in sizes))
    print("|---|" + "--:|" * len(sizes))
    for name in [word for word in sys.argv[1:] if not word.isdigit()] or LINES:
        line = LINES[name]
        show(name, *("" if rows > line.most_rows in sizes else figures(line, rows) for rows in sizes))


if __name__ == "__main__":
    main()
