"""Grow the tree of a dataset, unpruned."""

from contextlib import suppress

import numpy as np

from gaintree.engine.dataset import Dataset, Sample, is_missing
from gaintree.engine.growing.assembly import assemble, graft
from gaintree.engine.growing.manual_splits import ManualSplit, check, find_node
from gaintree.engine.growing.parallel import build_nodes
from gaintree.engine.kernels import compiler
from gaintree.engine.kernels.builder import FREE, BuildOptions, build
from gaintree.engine.kernels.node_arrays import NodeArrays
from gaintree.engine.progress import NO_DEADLINE, DeadlineExceeded, Progress
from gaintree.engine.recipe import DEEPEST
from gaintree.engine.splits.midpoint import between_rows
from gaintree.engine.splits.samples import sample_at
from gaintree.engine.tree import Tree
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.terms import term

# Growth is refused past these, beside what the table's size accounts for.
SPARE_NODES = 2_000_000
SPARE_STEPS = 4_000_000_000
MOST_COUNT_CELLS = 20_000_000  # values of all nominal features, times classes
QUICK_STEPS = 60_000_000
QUICK_PLAIN_STEPS = 100_000


def grow(dataset: Dataset, progress: Progress = NO_DEADLINE, lenient: bool = False) -> Tree:
    """`lenient` skips a split chosen by hand that these rows do not allow, as a fold of them may not."""
    _check_values(dataset)
    choices = {tuple(choice.path): choice for choice in dataset.model.recipe.splits}
    everything, manual, forgiven = dataset.all_rows(), ManualSplit(FREE), [Refusal] if lenient else []
    if first := choices.pop((), None):
        with suppress(*forgiven):
            manual = check(first, dataset, everything)
    tree = _grow_from(dataset, everything, 0, manual, progress)
    for path in sorted(choices, key=len):
        progress.report(1)
        with suppress(*forgiven):
            node = find_node(tree, list(path))
            sample = sample_at(dataset, tree, node)
            manual = check(choices[path], dataset, sample)
            tree = graft(tree, node, _grow_from(dataset, sample, len(path), manual, progress))
    return tree


def _grow_from(dataset: Dataset, sample: Sample, depth: int, manual: ManualSplit, progress: Progress) -> Tree:
    cells = len(sample.rows) * len(dataset.columns)
    attempts: list[tuple[bool, int]] = []  # whether plain, and for how many steps
    if not compiler.loaded(build):
        steps = QUICK_PLAIN_STEPS if progress.has_deadline else compiler.most_plain_steps(build)
        attempts.append((True, steps))
    if not progress.has_deadline:
        attempts.append((False, SPARE_STEPS + DEEPEST * cells))
    elif not attempts:
        attempts.append((False, QUICK_STEPS))

    most_nodes = SPARE_NODES + 5 * len(dataset)
    for plain, steps in attempts:
        if 4 * cells <= steps:
            options = BuildOptions(depth, manual.feature, manual.position, manual.sides, most_nodes, steps)
            built, blame = build_nodes(dataset, sample, options, progress, plain)
            if built is not None:
                return _tree(built, dataset, sample, manual)
    if progress.has_deadline:
        raise DeadlineExceeded
    raise _too_large(dataset, int(np.argmax(blame)))


def _tree(built: NodeArrays, dataset: Dataset, sample: Sample, manual: ManualSplit) -> Tree:
    tree, below, above = assemble(built, dataset.model)
    numeric = np.array([*(feature.numeric for feature in dataset.model.features), False])
    cuts = np.flatnonzero(numeric[tree.feature])
    rows = sample.rows[np.array([below[cuts], above[cuts]])]
    tree.threshold[cuts] = between_rows(dataset, tree.feature[cuts], rows)
    if not np.isnan(manual.threshold):
        tree.threshold[0] = manual.threshold
    return tree


def _check_values(dataset: Dataset) -> None:
    sizes = [len(feature.values or ()) for feature in dataset.model.features]
    if sum(sizes) * len(dataset.model.classes) > MOST_COUNT_CELLS:
        raise _too_large(dataset, int(np.argmax(sizes)))


def _too_large(dataset: Dataset, position: int) -> Refusal:
    feature = dataset.model.features[position]
    if missing := int(np.count_nonzero(is_missing(dataset.columns[position]))):
        cause = _("“{name}” has {count:,} missing values, and each such row goes down every branch")
    elif feature.values:
        cause = _("“{name}” has {values:,} different values")
    else:
        cause = _("“{name}” is cut again and again")
    message = _(
        "This tree would be too large to grow: {cause}. "
        "Leave that column out, or set {min_leaf} or {max_depth}."
    )
    cause = cause.format(name=feature.name, count=missing, values=len(feature.values or ()))
    limits = {field: term(field) for field in ("min_leaf", "max_depth")}
    return Refusal(message.format(cause=cause, **limits), "min_leaf")
