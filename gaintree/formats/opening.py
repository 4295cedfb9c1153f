"""Import a tree from a file: detect which form it has, and call that reader."""

import re
from pkgutil import resolve_name

from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.formats.nested import byte_strings
from gaintree.formats.nested.parser import LEAD, QUOTED, read_as_written
from gaintree.formats.pmml.reader import is_pmml, read_pmml
from gaintree.formats.printouts.detection import lines_of, reader_of
from gaintree.i18n import _
from gaintree.tables.readers.encoding import detect_encoding, to_utf8

LARGEST_MEGABYTES = 100
LONGEST_PRINTOUT = 10_000_000  # characters
PRINT_PICKLE = """python -c "import pickle; print(pickle.load(open('tree.pkl', 'rb'), encoding='bytes'))\""""
_PICKLE = re.compile(rb"\x80[\x02-\x05]|\(dp\d+\r?\n|\}q[\x00\x01]")
_STARTS_AS_SAVED = re.compile(r'\s*\{\s*"(id|format)"\s*:\s*\d')
_KEYS_OF_SAVED = (r'"format"\s*:\s*\d', r'"rows"\s*:\s*\d', r'"model"\s*:\s*\{')
_STARTS_AS_NESTED = re.compile(rf"\{{\s*(?:[bu]?(?:{QUOTED})|[‘“].*?[’”]|\d+)\s*[:：]\s*\{{")


def is_tree(content: bytes) -> bool:
    """Whether a file starts as a tree does, and so is no table."""
    start = content[:4096].decode(detect_encoding(content[:4096]) or "ascii", "replace")
    saved = _STARTS_AS_SAVED.match(start) and '"rows"' in start
    return bool(_PICKLE.match(content) or saved or is_pmml(content) or _is_nested(start) or reader_of(start))


def _is_nested(text: str) -> bool:
    return bool((lead := LEAD.match(text)) and _STARTS_AS_NESTED.match(text, lead.end()))


def open_tree(content: bytes) -> Tree:
    """A tree that gaintree saved, the book's nested dict, PMML, or what a program printed."""
    from gaintree.formats.json_reader import read_tree

    if len(content) > LARGEST_MEGABYTES * 10**6:
        raise Refusal(
            _("That is too large. The limit for a file is {limit:,} MB.").format(limit=LARGEST_MEGABYTES)
        )
    if _PICKLE.match(content):
        message = _(
            "This is a pickle, and opening one can run any code. If it is your own, print it as text with "
            "this line of Python 3, and open what it prints: {command}"
        )
        raise Refusal(message.format(command=PRINT_PICKLE))
    if is_pmml(content):  # XML declares its own encoding
        return read_pmml(content)
    try:
        content = to_utf8(content, None)[0]
    except Refusal as error:
        raise Refusal(
            _("This file is not text in UTF-8 or another usual encoding, so it holds no tree.")
        ) from error
    text = content.decode()
    if not text.strip():
        raise Refusal(_("Choose a file, or paste a tree, first."))
    if _STARTS_AS_SAVED.match(text) or all(re.search(key, text) for key in _KEYS_OF_SAVED):
        return read_tree(content)
    if not _is_nested(text) and (reader := reader_of(text[:LONGEST_PRINTOUT])):
        return _read_printout(text, reader)
    return _read_nested(text)


def _read_printout(text: str, reader: str) -> Tree:
    if len(text) > LONGEST_PRINTOUT:
        message = _("This tree is too long. The limit is {limit:,} characters.")
        raise Refusal(message.format(limit=LONGEST_PRINTOUT))
    tree: Tree = resolve_name(f"gaintree.formats.printouts.{reader}:read")(lines_of(text))
    return tree


def _read_nested(text: str) -> Tree:
    from gaintree.formats.nested.reader import tree_of

    try:
        return tree_of(read_as_written(byte_strings.decode_byte_strings(text)))
    except Refusal as error:
        if LEAD.match(text):
            raise
        message = _(
            "This is no nested dict, nor another tree that can be opened: gaintree's JSON or text, "
            "scikit-learn's export_text or export_graphviz, Weka's J48 or Id3, rpart's printout, or PMML."
        )
        raise Refusal(message) from error
