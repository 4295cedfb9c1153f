"""Grow the tree of a dataset, unpruned."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import numpy as np

from webapp.engine.assembly import assemble, graft
from webapp.engine.choices import Forced, check, find_node
from webapp.engine.dataset import Dataset, Sample, gaps
from webapp.engine.kernels import compiler
from webapp.engine.kernels.builder import FREE, SETTLED, STOP, Built, Start, build
from webapp.engine.midpoint import thresholds
from webapp.engine.pace import UNHURRIED, NotQuick, Pace
from webapp.engine.packing import pack, rules
from webapp.engine.recipe import DEEPEST
from webapp.engine.samples import sample_at
from webapp.engine.tree import Tree
from webapp.errors import Refusal
from webapp.i18n import _

# Growth is refused past these, beside what the table's size accounts for.
SPARE_NODES = 2_000_000
SPARE_STEPS = 4_000_000_000
MOST_TALLY_CELLS = 20_000_000  # values of all nominal features, times classes
QUICK_STEPS = 60_000_000
QUICK_PLAIN_STEPS = 100_000


def grow(dataset: Dataset, pace: Pace = UNHURRIED, lenient: bool = False) -> Tree:
    """`lenient` skips a split chosen by hand that these rows do not allow, as a fold of them may not."""
    _check_values(dataset)
    choices = {tuple(choice.path): choice for choice in dataset.model.recipe.splits}
    everything, forced, forgiven = dataset.everything(), Forced(FREE), [Refusal] if lenient else []
    if first := choices.pop((), None):
        with suppress(*forgiven):
            forced = check(first, dataset, everything)
    tree = _grow_from(dataset, everything, 0, forced, pace)
    for path in sorted(choices, key=len):
        pace.report(1)
        with suppress(*forgiven):
            node = find_node(tree, list(path))
            sample = sample_at(dataset, tree, node)
            forced = check(choices[path], dataset, sample)
            tree = graft(tree, node, _grow_from(dataset, sample, len(path), forced, pace))
    return tree


def _grow_from(dataset: Dataset, sample: Sample, depth: int, forced: Forced, pace: Pace) -> Tree:
    cells = len(sample.rows) * len(dataset.columns)
    attempts: list[tuple[bool, int]] = []  # whether compiled, and for how many steps
    if not compiler.loaded(build):
        attempts.append((False, QUICK_PLAIN_STEPS if pace.quick else compiler.patience(build)))
    if not pace.quick:
        attempts.append((True, SPARE_STEPS + DEEPEST * cells))
    elif not attempts:
        attempts.append((True, QUICK_STEPS))

    for compiled, steps in attempts:
        if 4 * cells <= steps:
            start = Start(
                depth, forced.feature, forced.position, forced.sides, SPARE_NODES + 5 * len(dataset), steps
            )
            built = _build(compiler.compiled(build) if compiled else build, dataset, sample, start, pace)
            if built.finished:
                return _tree(built, dataset, sample, forced)
    if pace.quick:
        raise NotQuick
    raise _too_large(dataset, int(np.argmax(built.blame)))


def _build(kernel: Callable[..., Built], dataset: Dataset, sample: Sample, start: Start, pace: Pace) -> Built:
    (data, order, weights), gauges = pack(dataset, sample), np.zeros(2)
    arguments = (data, rules(dataset), start, order, weights, gauges)
    if pace.listener is None:
        return kernel(*arguments)
    with ThreadPoolExecutor(1) as thread:
        running, total = thread.submit(kernel, *arguments), sample.weights.sum()
        try:
            while wait([running], timeout=0.1).not_done:
                pace.report(float(gauges[SETTLED] / total))
        finally:
            gauges[STOP] = 1
        return running.result()


def _tree(built: Built, dataset: Dataset, sample: Sample, forced: Forced) -> Tree:
    tree, below, above = assemble(built.draft, dataset.model)
    for position in tree.asked:
        if dataset.model.features[position].numeric:
            cuts, numbers = np.flatnonzero(tree.feature == position), dataset.take(position, sample.rows)
            tree.threshold[cuts] = thresholds(dataset, position, numbers[below[cuts]], numbers[above[cuts]])
    if not np.isnan(forced.threshold):
        tree.threshold[0] = forced.threshold
    return tree


def _check_values(dataset: Dataset) -> None:
    sizes = [len(feature.values or ()) for feature in dataset.model.features]
    if sum(sizes) * len(dataset.model.classes) > MOST_TALLY_CELLS:
        raise _too_large(dataset, int(np.argmax(sizes)))


def _too_large(dataset: Dataset, position: int) -> Refusal:
    feature = dataset.model.features[position]
    if missing := int(np.count_nonzero(gaps(dataset.columns[position]))):
        cause = _("“{name}” has {count:,} gaps, and each row with a gap goes down every branch")
    elif feature.values:
        cause = _("“{name}” has {values:,} different values")
    else:
        cause = _("“{name}” is cut again and again")
    message = _(
        "This tree would be too large to grow: {cause}. Leave that column out, or set min_leaf or max_depth."
    )
    cause = cause.format(name=feature.name, count=missing, values=len(feature.values or ()))
    return Refusal(message.format(cause=cause), "min_leaf")
