"""Import a PMML TreeModel. Every upload is put to `is_pmml`, so the rest is imported when it is needed."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gaintree.engine.tree import Tree

# Before the root there may be a byte order mark, a declaration, comments and a DOCTYPE.
_STARTS_AS_PMML = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?(?:\w+:)?PMML[\s>/\[]",
    re.DOTALL,
)


def is_pmml(content: bytes) -> bool:
    return bool(_STARTS_AS_PMML.match(content[:8192].replace(b"\0", b"")))  # UTF-16 has zeros between


def read_pmml(content: bytes) -> "Tree":
    from gaintree.formats.pmml.elements import parse
    from gaintree.formats.pmml.tree_model import tree_of

    return tree_of(parse(content), len(content))
