"""The kernels' inputs: a sample as sorted keys and slots, and a recipe as plain numbers."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from gaintree.engine import cores
from gaintree.engine.arrays import AnyArray, Floats, Ints
from gaintree.engine.dataset import Dataset, Sample
from gaintree.engine.kernels import state
from gaintree.engine.kernels.criteria import whole_terms
from gaintree.engine.kernels.state import Data, Rules
from gaintree.engine.model import Model
from gaintree.engine.recipe import DEEPEST
from gaintree.engine.splits.impurities import impurity_of

TIE, SLACK, NEARLY_PURE = 1e-10, 1e-9, 0.1
J48_EQUAL, J48_MANY_VALUES = 1e-6, 0.3
SORTED_AT_ONCE = 30_000  # cells; short columns share their calls of NumPy
TILE_ROWS, TILE_COLUMNS = 4000, 32
BRANCHINGS = {"values": state.VALUES, "subsets": state.SUBSETS, "one-vs-rest": state.ONE_VS_REST}


class Packed(NamedTuple):
    data: Data
    order: Ints
    weights: Floats  # empty when every row counts once


def pack(dataset: Dataset, sample: Sample) -> Packed:
    data = pack_data(dataset, sample)
    numeric = np.flatnonzero(data.numeric).tolist()
    if dataset.model.recipe.preset == "j48":
        data = data._replace(numbers=np.empty((len(numeric), len(sample.rows))))
    order = np.empty((1 + len(numeric), len(sample.rows)), np.int64)
    order[0] = np.arange(len(sample.rows))
    unranked = data.target.astype(np.int64) << state.ROW_BITS | order[0]

    rows, together = _indexer(dataset, sample), 1 + SORTED_AT_ONCE // max(len(sample.rows), 1)

    def sort(first: int) -> None:
        lines = slice(first, first + together)
        numbers = np.array([dataset.take(feature, rows) for feature in numeric[lines]], float)
        _sort_keys(numbers, unranked, order[1:][lines], data.numbers[lines])

    cores.for_each(sort, range(0, len(numeric), together), order.size)
    whole = (sample.weights == 1).all()
    return Packed(data, order, np.empty(0) if whole else sample.weights.copy())


def pack_data(dataset: Dataset, sample: Sample) -> Data:
    model, rows, size = dataset.model, _indexer(dataset, sample), len(sample.rows)
    numeric = np.array([feature.numeric for feature in model.features])
    nominal = np.flatnonzero(~numeric).tolist()
    first_slot = np.cumsum([0, *(len(model.features[f].values or ()) + 1 for f in nominal)], dtype=np.int64)
    target, impurity = dataset.target[rows], impurity_of(model)
    return Data(
        numeric=numeric,
        place=np.where(numeric, np.cumsum(numeric), np.cumsum(~numeric) - 1).astype(np.int64),
        slots=_slots([dataset.take(feature, rows) for feature in nominal], first_slot, size),
        first_slot=first_slot,
        numbers=np.empty((0, size)),
        target=np.zeros(size, np.uint16) if model.regression else target.astype(np.uint16),
        amounts=target.astype(float) if model.regression else np.empty(0),
        classes=len(model.classes) or 2,
        impurity=impurity,
        table=whole_terms(impurity, size),
    )


def _indexer(dataset: Dataset, sample: Sample) -> Ints | slice:
    """A slice where the sample is the whole dataset in order, so that no column is copied."""
    whole = len(sample.rows) == len(dataset) and (sample.rows == np.arange(len(dataset))).all()
    return slice(None) if whole else sample.rows


def _slots(columns: list[Ints], first_slot: Ints, size: int) -> AnyArray:
    """A tile at a time, which stays in the processor's cache while it is turned over."""
    slots, offsets = np.empty((size, len(columns)), np.int32), first_slot[:-1, None].astype(np.int32) + 1
    for top, left in product(range(0, size, TILE_ROWS), range(0, len(columns), TILE_COLUMNS)):
        rows, some = slice(top, top + TILE_ROWS), slice(left, left + TILE_COLUMNS)
        tile = np.array([codes[rows] for codes in columns[some]], np.int32)
        tile += offsets[some]
        slots[rows, some] = tile.T
    return slots.view(np.uint32)


def _sorted(numbers: Floats) -> tuple[Ints, Floats]:
    """Each line's `argsort`, and its numbers in that order.

    To sort whole numbers is three times as fast, so each is the leading bits of a number, and then its row.
    """
    lines, size = numbers.shape
    bits, row_mask = numbers.view(np.int64), (1 << size.bit_length()) - 1
    rows = bits >> 63
    rows &= np.iinfo(np.int64).max
    rows ^= bits  # now the negative numbers rise too
    rows &= ~row_mask
    rows |= np.arange(size)
    rows.sort()
    rows &= row_mask
    ordered = numbers.take(rows + size * np.arange(lines)[:, None] if lines > 1 else rows)
    for line in np.flatnonzero((ordered[:, 1:] < ordered[:, :-1]).any(axis=1)):  # some differ only further on
        moves = np.argsort(ordered[line], kind="stable")
        rows[line], ordered[line] = rows[line, moves], ordered[line, moves]
    return rows, ordered


def _sort_keys(numbers: Floats, unranked: Ints, keys: Ints, by_rank: Floats) -> None:
    """Fill a line of `keys`, and of `by_rank` unless it is empty, for each line of `numbers`."""
    rows, ordered = _sorted(np.fmin(numbers, np.inf))  # missing values become infinite
    keys[:, :1] = 0
    np.cumsum(ordered[:, 1:] != ordered[:, :-1], axis=1, out=keys[:, 1:])
    if len(by_rank):
        np.put_along_axis(by_rank, keys, ordered, axis=1)
    keys[ordered == np.inf] = state.MISSING_RANK
    keys <<= state.RANK_SHIFT
    keys |= unranked[rows]


def rules(dataset: Dataset) -> Rules:
    model, recipe = dataset.model, dataset.model.recipe
    j48, many = recipe.preset == "j48", J48_MANY_VALUES * len(dataset) - J48_EQUAL
    ratio = state.BY_RATIO_FROM_AVERAGE if recipe.average_gain else state.BY_RATIO
    picks = {"gain-ratio": ratio, "column-order": state.BY_ORDER}
    return Rules(
        pick=picks.get(recipe.criterion or "", state.BY_DECREASE),
        branching=BRANCHINGS[recipe.branching or "values"],
        empty_leaves=recipe.empty_leaves is not False,
        max_depth=DEEPEST + 1 if recipe.max_depth is None else recipe.max_depth,
        min_split=least_to_split(model),
        min_leaf=float(recipe.min_leaf or 0),
        min_gain=-math.inf if recipe.min_gain is None else float(recipe.min_gain),
        tie=J48_EQUAL if j48 else TIE,
        slack=J48_EQUAL if j48 else SLACK,
        purity=J48_EQUAL if j48 else NEARLY_PURE - SLACK,
        j48=j48,
        many_values=many if j48 and any(len(f.values or ()) < many for f in model.features) else math.inf,
    )


def least_to_split(model: Model) -> float:
    return float(max(model.recipe.min_split or 0, 2 if model.regression else 0))
