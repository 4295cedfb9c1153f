"""Compile the kernels with Numba, cache the result, and run them as plain Python where that is quicker.

Numba is imported only when it is needed, since that takes longer than growing a textbook's tree.
"""

import hashlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache, partial
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

# A step is one cell of one row at one node. These many take plain Python about as long as it takes to
# load the compiled code from the cache, and to compile it.
STEPS_TO_LOAD = 100_000
STEPS_TO_COMPILE = 3_000_000
READ_BY_KERNELS = ("tree.py", "model.py", "recipe.py")
HAS_NUMBA = find_spec("numba") is not None  # there is none for Python 3.14 on an Intel Mac

# `_nrt` is not in Numba's reference, only in the docstring of `register_jitable`. It is worth too much to do
# without, so pyproject.toml caps Numba's version, and a test fails if the option stops working.
NO_ALLOC_OPTIONS = {"_nrt": False, "forceinline": True, "error_model": "numpy"}

F = TypeVar("F", bound=Callable[..., Any])
Kernel = Callable[..., Any]
_unregistered: list[tuple[Kernel, dict[str, Any]]] = []
_lock = threading.Lock()
_compiled: dict[Kernel, Any] = {}
_watchers: list[Callable[[bool], object]] = []


def jitable(function: F) -> F:
    """A function that kernels may call."""
    _unregistered.append((function, {"error_model": "numpy"}))
    return function


def no_alloc(function: F) -> F:
    """A function that kernels may call, which allocates nothing and so needs no reference counting.

    Numba would otherwise count each array of each argument at every call. An array that the function returns
    is uncounted, so only another `no_alloc` function may take it.
    """
    _unregistered.append((function, NO_ALLOC_OPTIONS))
    return function


@cache
def _cache_folder() -> Path:
    """Numba's cache notices neither a change to a function in another file nor its own bounds checks."""
    engine, checked = Path(__file__).parent.parent, os.environ.get("NUMBA_BOUNDSCHECK", "0")
    digest = hashlib.sha256(f"{engine} {sys.version} {version('numba')} {checked}".encode())
    for source in sorted([*engine.glob("kernels/*.py"), *(engine / name for name in READ_BY_KERNELS)]):
        digest.update(source.read_bytes())
    return user_cache_path("gaintree", appauthor=False) / digest.hexdigest()[:16]


def _cache_files(kernel: Kernel) -> list[Path]:
    with suppress(OSError):
        return list(_cache_folder().glob(f"*/*.{kernel.__name__}-*.nb[ci]"))
    return []


def loaded(kernel: Kernel) -> bool:
    """Whether this process has the kernel's compiled code."""
    return kernel in _compiled and bool(_compiled[kernel].signatures)


def needs_compiling(kernel: Kernel) -> bool:
    """Numba reads no cache that it cannot also write."""
    if not HAS_NUMBA or loaded(kernel):
        return False
    return not any(file.suffix == ".nbc" and os.access(file.parent, os.W_OK) for file in _cache_files(kernel))


def most_plain_steps(kernel: Kernel) -> int:
    """The most steps for which plain Python is the quicker way to run this kernel now."""
    if loaded(kernel):
        return 0
    from_scratch = needs_compiling(kernel) and not any(map(loaded, list(_compiled)))
    return STEPS_TO_COMPILE if from_scratch else STEPS_TO_LOAD


def compiled(kernel: F) -> F:
    """The kernel, to be compiled or loaded from the cache at its first call."""
    if not HAS_NUMBA:
        return kernel
    from numba.extending import register_jitable

    with _lock:
        while _unregistered:
            function, options = _unregistered.pop()
            register_jitable(**options)(function)
        if kernel not in _compiled:
            try:
                _compiled[kernel] = _with_cache(kernel)
            except RuntimeError:  # the folder cannot be written
                _do_without_cache(kernel)
    return cast(F, partial(_run, kernel))


def quickest(kernel: F, steps: int) -> F:
    """The kernel, in the form that finishes this many steps first."""
    plain = not loaded(kernel) and (steps <= STEPS_TO_LOAD or steps <= most_plain_steps(kernel))
    return kernel if plain else compiled(kernel)


def _with_cache(kernel: Kernel) -> Any:
    """Numba takes the cache folder from its global settings when it wraps a function, and only then."""
    numba = import_module("numba")
    config = numba.config
    saved = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    # This folder or none: in any other that Numba might choose, code could outlive its source.
    config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(_cache_folder()), "UserProvidedCacheLocator"
    try:
        return numba.njit(kernel, cache=True, nogil=True)
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = saved


def _run(kernel: Kernel, *arguments: Any) -> Any:
    """Numba reads and writes its cache in the first call, and a damaged file can raise any exception."""
    with nullcontext() if loaded(kernel) else _telling_watchers(kernel):
        for remedy in (_clear_cache, _do_without_cache):
            try:
                return _compiled[kernel](*arguments)
            except Exception as error:
                signature = tuple(map(import_module("numba").typeof, arguments))
                if signature in _compiled[kernel].signatures and not isinstance(error, OSError):
                    raise  # the kernel itself has failed
                remedy(kernel)
        return _compiled[kernel](*arguments)


def _clear_cache(kernel: Kernel) -> None:
    for file in _cache_files(kernel):
        with suppress(OSError):
            file.unlink()


def _do_without_cache(kernel: Kernel) -> None:
    _compiled[kernel] = import_module("numba").njit(kernel, nogil=True)


@contextmanager
def watching(watcher: Callable[[bool], object]) -> Iterator[None]:
    """`watcher` hears True when this process starts to compile a kernel, and False when that has ended."""
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.remove(watcher)


def _telling_watchers(kernel: Kernel) -> AbstractContextManager[object]:
    """Listen to Numba's Event API, which reports a compilation but not a load from the cache."""
    events, thread = import_module("numba.core.event"), threading.current_thread()

    class Listener(events.Listener):  # type: ignore[misc,name-defined]
        def on_start(self, event: Any) -> None:
            if event.data["dispatcher"] is _compiled[kernel] and threading.current_thread() is thread:
                for watcher in list(_watchers):
                    watcher(event.is_start)

        on_end = on_start

    return cast(AbstractContextManager[object], events.install_listener("numba:compile", Listener()))
