"""Numba still honours `_nrt`, the one option that the kernels use and its reference does not list.

If this fails after an upgrade, keep the cap on Numba: without the option, growing is several times slower.
"""

import numba
import numpy as np
import pytest
from numba.extending import register_jitable

from gaintree.engine.kernels.compiler import NO_ALLOC_OPTIONS


def test_a_no_alloc_function_counts_no_references():
    def increfs(**options):
        function = numba.njit(**options)(lambda array: (array[1:], array[:1]))
        function.compile((numba.float64[::1],))
        return function.inspect_llvm(function.signatures[0]).count("call void @NRT_incref")

    assert increfs(**NO_ALLOC_OPTIONS) == 0 < increfs()


def test_a_no_alloc_function_cannot_allocate():
    def call(**options):
        copied = register_jitable(**options)(lambda array: array.copy()[0])
        return numba.njit(lambda array: copied(array))(np.ones(1))

    assert call(error_model="numpy") == 1
    with pytest.raises(numba.NumbaError, match="NRT"):
        call(**NO_ALLOC_OPTIONS)
