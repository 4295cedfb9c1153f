"""Find what stands between cells, and rewrite looser forms as regular CSV. Every line keeps its number."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from webapp.tables.grid import LONGEST_LINE
from webapp.tables.options import SEPARATOR_SIGNS, Separator

# The sign between cells once the text is regular. Of two separators that fit as well, the first is taken.
SIGNS: dict[Separator, str] = {
    "tab": "\t",
    "semicolon": ";",
    "bar": "|",
    "comma": ",",
    "wide-comma": ",",
    "wide-spaces": "\t",
    "spaces": "\t",
}
SAMPLE_BYTES = 200_000
SAMPLE_LINES = 100

_RUNS = {"spaces": rb"[ \t]++", "wide-spaces": rb"[ \t]{2,}+|\t"}
_FENCE = re.compile(rb"^ *(?:```|~~~)[\w ]*$", re.M)
_RULE = re.compile(rb"^(?=[^\n]*\|)(?=[^\n]*-)(?=[^\n]*(?:--|:-|-:|\|-\|))[ \t|:+-]++$", re.M)
_BORDER = re.compile(rb"^ *+\+[-=+]++ *$", re.M)
_SEP_LINE = re.compile(rb'"?sep=([\t;,| ])"?[\t;,]*(?=\n)', re.I)


def unwrap(text: bytes) -> tuple[bytes, Separator | None]:
    """Blank out what surrounds a table: a code fence, Markdown's rules, Excel's `sep=;`.

    Gives the separator too, if these tell it.
    """
    if b"```" in text[:4096] or b"~~~" in text[:4096]:
        text = _FENCE.sub(b"", text)
    if told := _SEP_LINE.match(text):
        return text[told.end() :], SEPARATOR_SIGNS[told[1].decode()]
    if b"|" in text[:4096]:
        if _BORDER.search(text[:4096]):
            return _BORDER.sub(b"", text), "bar"
        if rule := _RULE.search(text[:4096]):
            above, below = text[: rule.start()], text[rule.end() :]
            end = below.find(b"\n\n", max(below.rfind(b"|"), 0))  # prose may follow the table
            return above.replace(b"**", b"") + (below if end < 0 else below[:end]), "bar"
    return text, None


def choose_separator(text: bytes) -> Separator:
    """The separator that cuts the most of the first lines into the same number of cells."""
    lines = text[:SAMPLE_BYTES].split(b"\n", SAMPLE_LINES)
    whole = len(text) <= SAMPLE_BYTES and len(lines) <= SAMPLE_LINES
    lines = lines if whole or len(lines) == 1 else lines[:-1]
    sample = b"\n".join([line for line in lines if not line.startswith(b"# ")] or lines)
    signs: list[Separator] = ["tab", "semicolon", "bar", "comma", "wide-comma"]
    fits = {name: _fit(sample, name) for name in signs}
    best = max(signs, key=fits.__getitem__)
    share = fits[best]
    if share == 1:
        return best
    if best == "tab" and whole and b"\t\t" in sample and _fit(sample, "wide-spaces") == 1:
        return "wide-spaces"  # lined up with tabs, as typed in an editor
    only_in_numbers = best == "comma" and not re.search(rb"(?<!\d),|,(?!\d)", sample)
    if share < 0.5 or only_in_numbers:
        runs: list[Separator] = ["spaces", "wide-spaces"]
        fits = {name: _fit(sample, name) for name in runs}
        loose = max(runs, key=fits.__getitem__)
        if fits[loose] > max(share, 0.5):
            return loose
    return best


def _fit(sample: bytes, separator: Separator) -> float:
    """The share of rows that have the commonest number of cells."""
    sign = SIGNS[separator]
    needed = "，" if separator == "wide-comma" else "" if separator in _RUNS else sign
    if needed.encode() not in sample:
        return 0
    lines = regular(sample, separator, quotes=True).decode(errors="replace").split("\n")
    try:
        rows = [
            row for row in islice(csv.reader(lines, delimiter=sign), SAMPLE_LINES) if "".join(row).strip()
        ]
    except csv.Error:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    # A separator after the last cell, on some rows only, is no misfit.
    count += sum(len(row) == width + 1 and not row[-1] for row in rows)
    count += sum(len(row) == width - 1 > 1 for row in rows) * all(not r[-1] for r in rows if len(r) == width)
    return count / len(rows)


def regular(text: bytes, separator: Separator, quotes: bool) -> bytes:
    """The same cells with `SIGNS[separator]` between them, and quotes only as RFC 4180 has them."""
    quotes = quotes and b'"' in text
    if separator == "wide-comma":
        text = text.replace("，".encode(), b",")
    elif separator == "bar" and b"\\|" in text:
        text = text.replace(b"\\|", "｜".encode())
    elif separator in _RUNS:
        text = b"".join(_tabs_for_runs(block, _RUNS[separator]) for block in _blocks(text))
    return _mend_quotes(text, SIGNS[separator]) if quotes else text


def _blocks(text: bytes) -> Iterator[bytes]:
    """Whole lines, some at a time, because a substitution takes many times the memory of its text."""
    stream = io.BytesIO(text)
    while block := stream.read(SAMPLE_BYTES):
        yield block + stream.readline()


def _tabs_for_runs(block: bytes, run: bytes) -> bytes:
    if len(block) > SAMPLE_BYTES + LONGEST_LINE:
        return block  # it will be refused
    block = b"\n".join(line.strip() for line in block.replace("\u3000".encode(), b"  ").split(b"\n"))
    if b'"' not in block:
        return re.sub(run, b"\t", block)
    quoted = rb'((?<![^ \t\n])"(?:[^"\n]|"")*+"(?![^ \t\n]))|'
    return re.sub(quoted + run, lambda found: found[1] or b"\t", block)


def _mend_quotes(text: bytes, sign: str) -> bytes:
    """Drop spaces around a quoted cell, and keep as text a quote that opens a cell but does not close it."""
    end = rf"\x{ord(sign):02x}\n"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^ "{end}][^{end}]*)?)'
    whole = pa.array([text], pa.large_binary())
    if pc.match_substring_regex(whole, rf"\A{cell}(?:[{end}]{cell})*\z")[0].as_py():
        return text
    opened = rf'(?<![^{end}]) *+(?:("(?:[^"]++|"")*+") *+(?![^{end}])|("[^{end}]*))'
    mended, done = bytearray(), 0
    for found in re.finditer(opened.encode(), text):
        mended += text[done : found.start()] + (found[1] or b'"' + found[2].replace(b'"', b'""') + b'"')
        done = found.end()
    return bytes(mended) + text[done:]
