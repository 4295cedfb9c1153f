"""Decision trees with their arithmetic: read a table, grow a tree, explain it and draw it.

>>> import gaintree
>>> tree = gaintree.grow({"sky": ["sun", "rain"], "plan": ["go", "stay"]})
>>> tree.predict({"sky": "rain"}).tolist()
['stay']

Each name is imported when it is first used, since the commands import this package and must start fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Refusal", "Table", "Tree", "grow", "open", "read"]
_HOMES = {
    "Refusal": "errors",
    "Table": "library.tables",
    "Tree": "library.tree",
    "grow": "library.making",
    "open": "library.making",
    "read": "library.tables",
}

if TYPE_CHECKING:
    from gaintree.errors import Refusal
    from gaintree.library.making import grow, open
    from gaintree.library.tables import Table, read
    from gaintree.library.tree import Tree
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'gaintree' has no attribute {name!r}")
        return getattr(import_module(f"gaintree.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
