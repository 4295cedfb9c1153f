"""Tell what kind of file a tree came in, and read it."""

import json
import re

from webapp.engine.tree import Tree
from webapp.errors import Refusal
from webapp.i18n import _
from webapp.render.from_nested import tree_of
from webapp.render.nested import read_nested
from webapp.render.saved import read_tree

LARGEST_MEGABYTES = 100
PRINT_PICKLE = """python -c "import pickle; print(pickle.load(open('tree.pkl', 'rb')))\""""
_PICKLE = re.compile(rb"\x80[\x02-\x05]|\(dp\d+\r?\n|\}q[\x00\x01]")
_STARTS_AS_SAVED = re.compile(r'\s*\{\s*"(id|format)"\s*:\s*\d')
_KEYS_OF_SAVED = (r'"format"\s*:\s*\d', r'"rows"\s*:\s*\d', r'"model"\s*:\s*\{')


def open_tree(content: bytes) -> Tree:
    """A tree that gaintree saved, or the book's nested dict."""
    if len(content) > LARGEST_MEGABYTES * 10**6:
        raise Refusal(
            _("That is too large. The limit for a file is {limit:,} MB.").format(limit=LARGEST_MEGABYTES)
        )
    if _PICKLE.match(content):
        message = _(
            "This is a pickle, and opening one can run any code. If it is your own, print it as text with "
            "this line, and paste what it prints:\n{command}"
        )
        raise Refusal(message.format(command=PRINT_PICKLE))
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError as error:
        raise Refusal(
            _("This file is not text in UTF-8, so it is no saved tree and no nested dict.")
        ) from error
    if not text.strip():
        raise Refusal(_("Choose a file, or paste a tree, first."))
    if _STARTS_AS_SAVED.match(text) or all(re.search(key, text) for key in _KEYS_OF_SAVED):
        return read_tree(content)
    return tree_of(read_nested(text))
