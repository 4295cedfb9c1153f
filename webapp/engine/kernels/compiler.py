"""Decide whether a kernel runs as plain Python or compiled, and keep the compiled code between runs."""

import hashlib
import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

from platformdirs import user_cache_path

from webapp.engine.kernels.marks import HELPERS, F
from webapp.engine.kernels.prefetch import teach_numba

# A step is one cell of one row at one node. These many take plain Python about as long as it takes to
# load the compiled code from the cache, and to compile it.
STEPS_TO_LOAD = 100_000
STEPS_TO_COMPILE = 3_000_000
READ_BY_KERNELS = ("tree.py", "model.py", "recipe.py")

_lock = threading.Lock()
_compiled: dict[Callable[..., Any], Any] = {}


@cache
def _cache_folder() -> Path:
    """Numba misses a change to a helper in another file, so each version of the engine has its own folder."""
    engine = Path(__file__).parent.parent
    digest = hashlib.sha256(f"{engine} {sys.version} {version('numba')}".encode())
    for source in sorted([*engine.glob("kernels/*.py"), *(engine / name for name in READ_BY_KERNELS)]):
        digest.update(source.read_bytes())
    return user_cache_path("gaintree", appauthor=False) / digest.hexdigest()[:16]


def loaded(kernel: Callable[..., Any]) -> bool:
    return kernel in _compiled and bool(_compiled[kernel].overloads)


def _stored(kernel: Callable[..., Any]) -> bool:
    return any(_cache_folder().glob(f"*/*.{kernel.__name__}-*.nbc"))


def compiling() -> bool:
    return any(not loaded(kernel) and not _stored(kernel) for kernel in list(_compiled))


def patience(kernel: Callable[..., Any]) -> int:
    """The most steps for which plain Python is the quicker way to run this kernel now."""
    if loaded(kernel):
        return 0
    return STEPS_TO_LOAD if _stored(kernel) or any(map(loaded, list(_compiled))) else STEPS_TO_COMPILE


def compiled(kernel: F) -> F:
    import numba
    from numba.extending import register_jitable

    with _lock:
        if not _compiled:
            teach_numba()
        while HELPERS:
            function, options = HELPERS.pop()
            register_jitable(**options)(function)
        if kernel not in _compiled:
            numba.config.CACHE_DIR = str(_cache_folder())  # type: ignore[attr-defined]
            _compiled[kernel] = numba.njit(kernel, cache=True, nogil=True)
        return cast(F, _compiled[kernel])


def quickest(kernel: F, steps: int) -> F:
    """The kernel, in the form that finishes this many steps first."""
    plain = not loaded(kernel) and (steps <= STEPS_TO_LOAD or steps <= patience(kernel))
    return kernel if plain else compiled(kernel)
