"""Ask the processor for a row before it is needed. A node's rows are scattered, so it cannot guess them."""

from importlib import import_module
from typing import Any

from gaintree.engine.arrays import Amounts
from gaintree.engine.kernels.marks import HOT


def prefetch(line: Amounts) -> None:
    """A hint about the start, the middle and the end of a short array, which only compiled code takes."""


def teach_numba() -> None:
    """Numba has no word for this, and LLVM does."""
    numba, ir, cgutils = map(import_module, ("numba", "llvmlite.ir", "numba.core.cgutils"))

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, word = context.make_array(signature.args[0])(context, builder, arguments[0]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in (array.nitems.type(0), builder.lshr(array.nitems, array.nitems.type(1)), array.nitems):
            place = builder.gep(array.data, [offset])
            builder.call(hint, [builder.bitcast(place, cgutils.voidptr_t), word(0), word(3), word(1)])

    hint = numba.extending.intrinsic(lambda context, line: (numba.types.void(line), write))
    numba.extending.overload(prefetch, jit_options=HOT)(lambda line: lambda line: hint(line))
