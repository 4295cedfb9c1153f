"""Mark functions for Numba without importing it, which takes longer than growing a textbook's tree."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
HOT = {"_nrt": False, "forceinline": True, "error_model": "numpy"}
HELPERS: list[tuple[Callable[..., Any], dict[str, Any]]] = []


def helper(function: F) -> F:
    """A function that kernels may call."""
    HELPERS.append((function, {"error_model": "numpy"}))
    return function


def hot(function: F) -> F:
    """A helper that allocates nothing, and so is spared Numba's counting of references to each array.

    An array that it returns is therefore uncounted, and only another hot function may take it.
    """
    HELPERS.append((function, HOT))
    return function
