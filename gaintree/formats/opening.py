"""Import a tree from a file: detect whether it is JSON or a nested dict, and call that reader."""

import re

from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.formats.nested import byte_strings
from gaintree.formats.nested.parser import LEAD, QUOTED, read_as_written
from gaintree.i18n import _
from gaintree.tables.readers.encoding import detect_encoding, to_utf8

LARGEST_MEGABYTES = 100
PRINT_PICKLE = """python -c "import pickle; print(pickle.load(open('tree.pkl', 'rb'), encoding='bytes'))\""""
_PICKLE = re.compile(rb"\x80[\x02-\x05]|\(dp\d+\r?\n|\}q[\x00\x01]")
_STARTS_AS_SAVED = re.compile(r'\s*\{\s*"(id|format)"\s*:\s*\d')
_KEYS_OF_SAVED = (r'"format"\s*:\s*\d', r'"rows"\s*:\s*\d', r'"model"\s*:\s*\{')
_STARTS_AS_NESTED = re.compile(rf"\{{\s*(?:[bu]?(?:{QUOTED})|[‘“].*?[’”]|\d+)\s*[:：]\s*\{{")


def is_tree(content: bytes) -> bool:
    """Whether a file starts as a tree does, and so is no table."""
    start = content[:4096].decode(detect_encoding(content[:4096]) or "ascii", "replace")
    lead = LEAD.match(start)
    nested = lead and _STARTS_AS_NESTED.match(start, lead.end())
    return bool(_PICKLE.match(content) or nested or (_STARTS_AS_SAVED.match(start) and '"rows"' in start))


def open_tree(content: bytes) -> Tree:
    """A tree that gaintree saved, or the book's nested dict."""
    from gaintree.formats.json_reader import read_tree
    from gaintree.formats.nested.reader import tree_of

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
    return tree_of(read_as_written(byte_strings.decode_byte_strings(text)))
