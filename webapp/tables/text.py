"""From the bytes of a text file to UTF-8 with one kind of line end."""

import codecs
from math import inf

from webapp.errors import Refusal
from webapp.i18n import _

# With more encodings than these, short GBK files are misread.
ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp932", "cp1252", "cp1251"]
# Other text hardly ever fits these, while any bytes fit Windows-1251. GB2312 is the common part of GBK.
TELLING = ["utf_8", "gb2312"]
_NAMES = {
    "gb18030": "GBK",
    "big5": "Big5",
    "cp932": "Shift-JIS",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
}
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])


def to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text, and the name of the encoding that it had."""
    encoding = encoding or _guess(content)
    try:
        name = codecs.lookup(encoding).name
        if name in _NOT_FOR_FILES:
            raise LookupError(name)
        decoded = content.decode(name)
        text = content if name == "utf-8" else decoded.encode()
    except UnicodeError as error:
        message = _("The file is not in the encoding {encoding}. Choose another.")
        raise Refusal(message.format(encoding=encoding), "encoding") from error
    except (LookupError, ValueError) as error:
        message = _("There is no encoding called “{encoding}”. Try utf-8, gbk, big5 or cp1252.")
        raise Refusal(message.format(encoding=encoding), "encoding") from error
    del decoded
    start = text[:4096]
    if len(start) - len(start.translate(None, _CONTROLS)) > len(start) / 20 or start.startswith(b"%PDF-"):
        raise _not_text()
    text = text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text, name


def encoding_name(encoding: str) -> str:
    """The name by which people know one of Python's codecs."""
    return _NAMES.get(encoding, encoding.upper())


def _guess(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # A table is no prose, so no encoding is ruled out for looking odd.
    matches = from_bytes(content, threshold=inf, cp_isolation=ENCODINGS + TELLING, preemptive_behaviour=False)
    match = min(
        matches, key=lambda match: [name not in match.could_be_from_charset for name in TELLING], default=None
    )
    if match is None:
        raise _not_text()
    return match.encoding.replace("gb2312", "gb18030")  # Windows means its · and — as GBK does


def _not_text() -> Refusal:
    message = _(
        "This is not a table that can be read: the file is neither a workbook nor text in a usual encoding. "
        "Save it as CSV, TSV or xlsx, or choose its encoding."
    )
    return Refusal(message, "encoding")
