"""Vectorised operations on Arrow arrays of strings."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engine.arrays import Ints

Texts: TypeAlias = Any  # an Arrow array of strings, chunked or not; Arrow ships no types
FEW = 200  # Python goes through so many strings while Arrow compiles a pattern
_DIGITS_TO_ONE = bytes.maketrans(b"23456789", b"11111111")


def factorize(texts: Texts) -> tuple[Texts, Ints]:
    """The distinct texts in order of appearance, and the position of each text among them."""
    encoded = pc.dictionary_encode(texts)
    chunks = encoded.chunks if isinstance(encoded, pa.ChunkedArray) else [encoded]
    if not chunks:
        return pa.array([], pa.string()), np.empty(0, np.int32)
    return chunks[-1].dictionary, np.concatenate([chunk.indices.to_numpy() for chunk in chunks])


def digit_patterns(texts: Texts) -> tuple[list[str], Ints]:
    """As `factorize`, with 1 for every digit but 0. A million prices have a few hundred shapes."""
    nulls, offsets, letters = texts.buffers()
    buffers = [nulls, offsets, pa.py_buffer(letters.to_pybytes().translate(_DIGITS_TO_ONE))]
    found, index = factorize(pa.Array.from_buffers(pa.string(), len(texts), buffers, offset=texts.offset))
    return found.to_pylist(), index


def map_strings(texts: Texts, suspect: str, change: Callable[[str], str]) -> Texts:
    """Apply `change` to the texts. Among many, Python sees only those that match `suspect`."""
    if len(texts) <= FEW:
        return pa.array([change(text) for text in texts.to_pylist()], pa.string())
    mask = pc.match_substring_regex(texts, suspect)
    if not mask.true_count:
        return texts
    replacements = pa.array([change(text) for text in texts.filter(mask).to_pylist()], pa.string())
    return pc.replace_with_mask(texts, mask, replacements)


def fullmatch(text: bytes | memoryview, pattern: str) -> bool:
    """Whether all of a file matches a pattern. Arrow's RE2 takes a few nanoseconds a byte, and no memory."""
    buffers = [None, pa.py_buffer(np.array([0, len(text)], np.int64)), pa.py_buffer(text)]
    whole = pa.Array.from_buffers(pa.large_binary(), 1, buffers)
    return bool(pc.match_substring_regex(whole, rf"\A(?:{pattern})\z").true_count)
