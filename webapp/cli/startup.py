"""Most of a short command is imports, and the collector's searches for garbage among what they made."""

import atexit
import gc
import os
import sys

_USUAL = gc.get_threshold()
_RARELY = 500_000  # new objects; more than all the imports make

atexit.register(gc.freeze)  # the last search frees nothing that the exit will not


class _NoPandas:
    """Arrow imports pandas, where that is installed, only to see that a list is no Series."""

    @staticmethod
    def find_spec(name: str, *_where: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def hurry() -> None:
    gc.set_threshold(_RARELY)
    sys.meta_path.insert(0, _NoPandas)
    # No matrix here is large enough to share out, and OpenBLAS's threads spin for a tenth of a second.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def settle() -> None:
    """For a process that lives on."""
    if _NoPandas in sys.meta_path:
        sys.meta_path.remove(_NoPandas)
    gc.freeze()
    gc.unfreeze()  # all that is there now counts as old, and is searched rarely
    gc.set_threshold(*_USUAL)
