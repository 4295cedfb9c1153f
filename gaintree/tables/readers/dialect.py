"""Detect a text's separator and quoting, and rewrite it as regular CSV. Every line keeps its number."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from gaintree.tables.grid import LONGEST_LINE
from gaintree.tables.options import Separator
from gaintree.tables.values.arrow_strings import fullmatch
from gaintree.tables.values.numbers import is_number

# The sign between cells once the text is regular. Of two separators that fit as well, the first is taken.
SIGNS: dict[Separator, str] = {
    "tab": "\t",
    "semicolon": ";",
    "bar": "|",
    "comma": ",",
    "wide-comma": "\t",
    "wide-spaces": "\t",
    "spaces": "\t",
}
SAMPLE_BYTES = 200_000
SAMPLE_LINES = 100

_RUNS = {"spaces": rb"[ \t]++", "wide-spaces": rb"[ \t]{2,}+|\t"}
_DECIMAL = re.compile(rb"-?\d+,\d+")
_NUMBERS_AND_NAME = re.compile(rb'^ *+((?:(?:-?[\d.]++|\?|NA) *+){3,}+)\t"[^\t\n]*+$', re.M)
QUOTED_ON_A_LINE = rb'"(?:[^"\n]|"")*+"'
_SINGLE = r"'(?:[^'\\\n]|\\.)*'"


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
    uneven = share < 1 or b"\t\t" in sample.strip().partition(b"\n")[0]
    if best == "tab" and whole and uneven and b"\t\t" in sample and _fit(sample, "wide-spaces") == 1:
        return "wide-spaces"  # lined up with tabs, as typed in an editor
    if best == "tab" and _has_tab_before_name(sample):
        return "spaces"
    if share == 1:
        return "spaces" if best == "comma" and _has_decimal_commas(sample) else best
    only_in_numbers = best == "comma" and not re.search(rb"(?<!\d),|,(?!\d)", sample)
    if share < 0.5 or only_in_numbers:
        runs: list[Separator] = ["spaces", "wide-spaces"]
        fits = {name: _fit(sample, name) for name in runs}
        loose = max(runs, key=fits.__getitem__)
        if fits[loose] > max(share, 0.5):
            return loose
    return best


def _has_tab_before_name(sample: bytes) -> bool:
    """Whether numbers stand between spaces, with one tab before a quoted name: `18.0  8  307.0 "ford"`."""
    found = _NUMBERS_AND_NAME.search(sample) if b'\t"' in sample else None
    return bool(found and not is_number(found[1].decode().strip()) and _fit(sample, "spaces") == 1)


def _has_decimal_commas(sample: bytes) -> bool:
    """Whether the commas are all in numbers that stand between spaces: `1,5 2,5 yes`."""
    with_commas = (word for word in sample.split() if b"," in word)
    return (
        all(map(_DECIMAL.fullmatch, with_commas))
        and len(sample.lstrip().partition(b"\n")[0].split()) > 2
        and _fit(sample, "spaces") == 1
    )


def _fit(sample: bytes, separator: Separator) -> float:
    """The share of rows that have the commonest number of cells."""
    sign = SIGNS[separator]
    needed = "，" if separator == "wide-comma" else "" if separator in _RUNS else sign
    if needed.encode() not in sample:
        return 0
    lines = to_regular_csv(sample, separator, quotes=True).decode(errors="replace").split("\n")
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


def to_regular_csv(text: bytes, separator: Separator, quotes: bool) -> bytes:
    """The same cells with `SIGNS[separator]` between them, and quotes only as RFC 4180 has them."""
    has_quotes = quotes and b'"' in text
    if has_quotes:
        text = double_escaped_quotes(text)
    if separator == "wide-comma":
        text = _tabs_for_commas(text, has_quotes)
    elif separator == "bar" and quotes and b"\\" in text:
        escaped = rb"(?<![^|\n])(?:[^|\n\\]*+\\\|)++[^|\n]*+"
        text = re.sub(escaped, lambda found: quoted(found[0].replace(b"\\|", b"|")), text)
    elif separator in _RUNS:
        text = b"".join(_tabs_for_runs(block, _RUNS[separator]) for block in _blocks(text))
    return mend_quotes(text, SIGNS[separator]) if has_quotes else text


def _tabs_for_commas(text: bytes, quotes: bool) -> bytes:
    if not quotes and b"," not in text:
        return text.replace("，".encode(), b"\t")
    # Typists mix the two commas, but below a header of wide ones the comma in 1,234 is the number's.
    mixed = b"," in text[:SAMPLE_BYTES].lstrip().partition(b"\n")[0]
    commas = "，|,".encode() if mixed else r"，|(?<!\d),|,(?!\d{3}(?!\d))".encode()
    pattern = re.compile(b"(" + QUOTED_ON_A_LINE + b")|" + commas if quotes else b"()(?:" + commas + b")")
    return b"".join(pattern.sub(lambda found: found[1] or b"\t", block) for block in _blocks(text))


def _blocks(text: bytes) -> Iterator[bytes]:
    """Whole lines, some at a time, because a substitution takes many times the memory of its text."""
    stream = io.BytesIO(text)
    while block := stream.read(SAMPLE_BYTES):
        yield block + stream.readline()


def _tabs_for_runs(block: bytes, run: bytes) -> bytes:
    if len(block) > SAMPLE_BYTES + LONGEST_LINE:
        return block  # it will be refused
    lines = block.replace("\u3000".encode(), b"  ").split(b"\n")
    if b'"' not in block and run == _RUNS["spaces"]:
        return b"\n".join([b"\t".join(line.split()) for line in lines])
    block = b"\n".join(map(bytes.strip, lines))
    if b'"' not in block:
        return re.sub(run, b"\t", block)
    cell = rb"((?<![^ \t\n])" + QUOTED_ON_A_LINE + rb"(?![^ \t\n]))|"
    return re.sub(cell + run, lambda found: found[1] or b"\t", block)


def double_escaped_quotes(text: bytes) -> bytes:
    r"""R writes `"5\" disk"`."""
    if b"\\" not in text:
        return text
    escaped = rb'(?<![^ \t,;\n])"[^"\\\n]*+(?:\\"(?![\t,;\n])[^"\\\n]*+)++"(?![^ \t,;\n])'
    return re.sub(escaped, lambda found: found[0].replace(b'\\"', b'""'), text)


def quoted(cell: bytes) -> bytes:
    return b'"' + cell.replace(b'"', b'""') + b'"'


def has_single_quotes(text: bytes) -> bool:
    """Whether every apostrophe helps to enclose a cell between commas, as Weka writes: `'light rain',1`."""
    cell = rf"(?: *{_SINGLE} *|[^'\",\n]*)"
    return b"'" in text and b"," in text and fullmatch(text, rf"{cell}(?:[,\n]{cell})*")


def double_single_quotes(text: bytes) -> bytes:
    r"""From `'it\'s'` to `"it's"`."""
    if b'"' not in text and b"\\" not in text:
        return text.replace(b", '", b",'").replace(b"'", b'"')

    def doubled(found: re.Match[bytes]) -> bytes:
        return found[1] or quoted(re.sub(rb"""\\(['"%\\])""", rb"\1", found[0][1:-1]))

    return re.sub(b"(" + QUOTED_ON_A_LINE + b")|" + _SINGLE.encode(), doubled, text)


def mend_quotes(text: bytes, sign: str) -> bytes:
    """Drop spaces around a quoted cell, and keep as text a quote that opens a cell but does not close it."""
    end = rf"\x{ord(sign):02x}\n"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^ "{end}][^{end}]*)?)'
    if fullmatch(text, f"{cell}(?:[{end}]{cell})*"):
        return text
    opened = rf'(?<![^{end}]) *+(?:("(?:[^"]++|"")*+") *+(?![^{end}])|("[^{end}]*))'
    mended, done = bytearray(), 0
    for found in re.finditer(opened.encode(), text):
        mended += text[done : found.start()] + (found[1] or quoted(found[2]))
        done = found.end()
    return bytes(mended) + text[done:]
