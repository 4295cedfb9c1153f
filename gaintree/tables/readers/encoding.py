"""Detect a text file's encoding and convert it to UTF-8. The user's language helps with short files."""

import codecs
import locale
import os
import re
import sys
from contextvars import ContextVar
from typing import NamedTuple

from gaintree.errors import Refusal
from gaintree.i18n import N_, _


class Encoding(NamedTuple):
    name: str
    script: str
    languages: str  # for which Excel on Windows saves a CSV file in it


ENCODINGS = {
    "gb18030": Encoding("GBK", N_("Simplified Chinese"), "zh"),
    "cp950": Encoding("Big5", N_("Traditional Chinese"), "zh-tw zh-hk zh-mo zh-hant yue"),
    "cp932": Encoding("Shift-JIS", N_("Japanese"), "ja"),
    "cp949": Encoding("Windows-949", N_("Korean"), "ko"),
    "cp1252": Encoding("Windows-1252", N_("Western European"), ""),  # and every language not listed
    "cp1250": Encoding("Windows-1250", N_("Central European"), "pl cs sk hu sl hr bs ro sq sr-latn"),
    "cp1251": Encoding("Windows-1251", N_("Cyrillic"), "ru uk be bg mk sr kk ky mn tg tt"),
    "cp1253": Encoding("Windows-1253", N_("Greek"), "el"),
    "cp1254": Encoding("Windows-1254", N_("Turkish"), "tr az uz"),
    "cp1255": Encoding("Windows-1255", N_("Hebrew"), "he"),
    "cp1256": Encoding("Windows-1256", N_("Arabic"), "ar fa ur ug"),
    "cp1257": Encoding("Windows-1257", N_("Baltic"), "et lv lt"),
    "cp1258": Encoding("Windows-1258", N_("Vietnamese"), "vi"),
    "cp874": Encoding("Windows-874", N_("Thai"), "th"),
}
_BY_LANGUAGE = {tag: codec for codec, each in ENCODINGS.items() for tag in each.languages.split()}
_OTHER_NAMES = {"big5": "cp950", "big5hkscs": "cp950", "gbk": "gb18030"}
_ALWAYS = ["utf-8", "utf-8-sig", "utf-16", "gb18030"]
_WITHOUT_LANGUAGE = ["cp1252", "cp950", "cp932", "cp949", "cp1251"]
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # such text cannot be cut into words as bytes
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
# From a letter up to a byte that none of these encodings has within a character.
_WORD = re.compile(rb'[A-Za-z\x80-\xff][^\x00-\x20,;"]*')
SAMPLE_BYTES = 100_000
WORDS_SHOWN, LETTERS_SHOWN = 3, 14


def windows_encoding(language: str) -> str | None:
    """For a language as a browser or a system names it: `zh-TW`, `de_DE.UTF-8`. `C` and `*` name none."""
    first, *rest = re.split(r"[-_.@]", language.lower())
    if not re.fullmatch("[a-z]{2,3}", first):
        return None
    return _BY_LANGUAGE.get("-".join([first, *rest[:1]])) or _BY_LANGUAGE.get(first, "cp1252")


def _system_encoding() -> str | None:
    if sys.platform == "win32":
        return codecs.lookup(locale.getencoding()).name
    return windows_encoding(next(filter(None, map(os.environ.get, ["LC_ALL", "LC_CTYPE", "LANG"])), ""))


_SYSTEM_ENCODING = _system_encoding()
# The Windows encoding of the user's language: the system's for a command. Each request and job sets its own.
local_encoding: ContextVar[str | None] = ContextVar("local_encoding", default=_SYSTEM_ENCODING)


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


def detect_encoding(content: bytes) -> str | None:
    """None if the file is not text. Only its unusual words count: English ones would outvote them."""
    import chardet

    likely = [local] if (local := local_encoding.get()) else _WITHOUT_LANGUAGE
    found = chardet.detect(
        content if content.startswith(_UTF_16_MARKS) else non_ascii_words(content),
        include_encodings=_ALWAYS + likely,
        no_match_encoding=likely[0],
        compat_names=False,
    )
    return found["encoding"]


def non_ascii_words(content: bytes) -> bytes:
    """The first different words that are not ASCII, one to a line. They may come late in a file."""
    first = None if content.isascii() else _NOT_ASCII.search(content)
    if first is None:
        return b""
    part = content[max(first.start() - SAMPLE_BYTES, 0) : first.start() + SAMPLE_BYTES]
    *whole, last = _WORD.findall(part)  # the last may be cut off, so nothing follows it
    words = [*(word + b"\n" for word in dict.fromkeys(whole)), last]
    return b"".join(word for word in words if not word.isascii())


def encoding_name(codec: str) -> str:
    """The name by which people know one of Python's codecs."""
    known = ENCODINGS.get(_OTHER_NAMES.get(codec, codec))
    return known.name if known else codec.upper().removesuffix("-SIG")


class Preview(NamedTuple):
    """How the first unusual words of a file read in one encoding."""

    codec: str
    words: str

    @property
    def script(self) -> str:
        return _(ENCODINGS[self.codec].script)


def encoding_previews(content: bytes, used: str | None) -> list[Preview]:
    """The usual encodings that the file fits, and in which it reads otherwise than in the one `used`."""
    words, previews = non_ascii_words(content), []
    seen = {"", _decoded(words, used) if used else ""}
    for codec in ENCODINGS:
        if (text := _decoded(words, codec)) not in seen:
            seen.add(text)
            previews.append(Preview(codec, " ".join(map(_shortened, text.splitlines()[:WORDS_SHOWN]))))
    return previews


def _decoded(words: bytes, codec: str) -> str:
    """Empty if they do not fit it. The last one may be cut off within a character."""
    try:
        return codecs.getincrementaldecoder(codec)().decode(words)
    except UnicodeError:
        return ""


def _shortened(word: str) -> str:
    first = next((at for at, sign in enumerate(word) if not sign.isascii()), 0)
    return word[max(first - LETTERS_SHOWN // 2, 0) :][:LETTERS_SHOWN]
