"""Past a limit, the refusal is clear, and comes within a cap on memory and on processor time."""

import subprocess
import sys
from pathlib import Path

import pytest

from gaintree.tables.options import Limits, Reading
from gaintree.tables.reader import read_table
from tests.tables.reading import read, refusal

TABLE = "a,b,y / 1,2,go / 3,4,晴晴晴晴"
CAPPED = """
import resource, sys
from gaintree.errors import Refusal
from gaintree.tables.options import Limits, Reading
from gaintree.tables.reader import read_table
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
try:
    read_table({content}, Reading(), Limits(max_megabytes=60))
except Refusal as refusal:
    print(refusal)
print(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1])
"""


@pytest.mark.parametrize(("limit", "enough"), [("max_rows", 2), ("max_columns", 3), ("max_cell_length", 4)])
def test_a_limit_is_exact(limit, enough):
    assert read(TABLE, Limits(**{limit: enough})).rows == 2
    assert f"more than {enough - 1} " in str(refusal(TABLE, Limits(**{limit: enough - 1})))


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (r"b'a,b\n' * 16_000_000", "60 MB"),
        (r"b'a,b\n' * 14_000_000", "2,000,000 rows"),
        (r"b'a,' * 25_000_000", "2,000 columns"),
        (r"b'a b ' * 12_000_000", "Line 1 is longer"),
        (r"b'a,b\n' * 200 + b'x' * 50_000_000 + b',y\n'", "Line 201"),
        (r"""b'a,b\n1,"' + b'x\n' * 2_000_000 + b'"\n'""", "Line 2"),
    ],
)
def test_a_huge_file_is_refused_cheaply(content, cause):
    done = subprocess.run(
        [sys.executable, "-c", CAPPED.format(content=content)], capture_output=True, check=True
    )
    message, kilobytes = done.stdout.decode().splitlines()
    assert cause in message
    assert int(kilobytes) < 500_000


def test_progress_runs_from_nothing_to_all():
    shares = []
    read_table(b"a,b,y\n" + b"1,2,go\n" * 20_000, Reading(), Limits(), shares.append)
    assert shares == sorted(set(shares))
    assert (shares[0], shares[-1], len(shares) > 3) == (0, 1, True)


def test_every_option_and_limit_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "tables.md").read_text(encoding="utf-8")
    rows = [f"| `{name}` |" for name in Reading.model_fields]
    rows += [f"| `GAINTREE_{name.upper()}` | {value:,} |" for name, value in Limits()]
    assert [row for row in rows if row not in page] == []


def test_rows_that_are_cut_slowly_may_not_unpack_too_far():
    text = "a,b,y,\n" + "1,2,go\n1,2,go,\n" * 60_000
    assert "unpacks to more than 1 MB" in str(refusal(text, Limits(max_unpacked_megabytes=1)))


def test_rows_are_not_padded_to_a_header_of_empty_cells():
    text = "a,y" + "," * 1990 + "\n" + ("x,p" + "," * 1990 + "\n") * 150 + "z,q\n" * 2000
    assert read(text, Limits(max_unpacked_megabytes=1)).rows == 2150


@pytest.mark.parametrize("options", [{"missing": ["\udce9"]}, {"names": ["a", "\ud800"]}])
def test_an_option_must_be_text(options):
    with pytest.raises(ValueError, match="not valid text"):
        Reading(**options)
