"""From the bytes of a text file to UTF-8 with one kind of line end."""

import codecs

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.encodings import detect_encoding

_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])


def to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text, and the name of the encoding that it had."""
    if not (codec := encoding or detect_encoding(content)):
        raise _not_text()
    try:
        name = codecs.lookup(codec).name.removesuffix("-sig")
        if name in _NOT_FOR_FILES:
            raise LookupError(name)
        decoded = content.decode(name)
        text = content if name == "utf-8" else decoded.encode()
    except UnicodeError as error:
        if not encoding:
            raise _not_text() from error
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


def _not_text() -> Refusal:
    message = _(
        "This is not a table that can be read: the file is neither a workbook nor text in a usual encoding. "
        "Save it as CSV, TSV or xlsx, or choose its encoding."
    )
    return Refusal(message, "encoding")
