import pytest

from gaintree.engine.kernels import compiler
from gaintree.engine.warmup import warm_up


@pytest.fixture(params=["plain", "compiled"])
def both_ways(request, monkeypatch):
    """Run a test on the kernels as plain Python, and as Numba compiles them."""
    if request.param == "compiled":
        warm_up()
    else:
        monkeypatch.setattr(compiler, "_compiled", {})
        monkeypatch.setattr(compiler, "STEPS_TO_LOAD", 10**9)
        monkeypatch.setattr(compiler, "STEPS_TO_COMPILE", 10**9)
