"""Explain in sentences why a node has its split, or why it is a leaf."""

import numpy as np

from gaintree import formatting
from gaintree.engine.kernel_inputs import least_to_split
from gaintree.engine.model import Feature, Model
from gaintree.engine.notation import show_number
from gaintree.engine.splits.gains import FeatureStatus, GainTable, Split, same_score
from gaintree.engine.tree import CLASS_TIE, Reason, Tree
from gaintree.i18n import _, listed, ngettext
from gaintree.wording import labels, measures, sources


def explain(tree: Tree, node: int, table: GainTable) -> list[str]:
    if tree.reason[node] == Reason.GIVEN:
        return _given(tree, node, table)
    if tree.is_leaf(node):
        return [why_a_leaf(tree, node), *_class_tie(tree, node)]
    model, feature, split = tree.model, tree.split_feature(node), table.splits[tree.feature[node]]
    best = [model.features[position].name for position in table.best]
    words = {"feature": feature.name, "names": listed(best), "measure": measures.phrase(model)}
    words["score"] = measures.written(model, "score", split.score)
    if tree.reason[node] != Reason.BEST:
        words["test"] = first_branch(feature, split, model) or ""
        return [sentence.format(**words) for sentence in _departure(tree, node, table)]

    sentences = []
    if table.average is not None and FeatureStatus.BELOW_AVERAGE in (row.status for row in table.splits):
        sentences.append(_("Only features with at least the average gain, {average}, may win."))
        words["average"] = measures.written(model, "gain", table.average)
    if model.recipe.criterion == "column-order":
        sentences.append(_("{feature} is the first column that can split these rows."))
    elif len(best) > 1:
        sentences.append(
            _("{names} tie for the highest {measure}, {score}. {feature} wins, since its column is first.")
        )
    else:
        sentences.append(_("{feature} has the highest {measure}, {score}, so the node splits on it."))
    if split.ties and feature.numeric:
        sentences.append(
            ngettext(
                "{count:,} higher cut is as good, and the lowest wins.",
                "{count:,} higher cuts are as good, and the lowest wins.",
                split.ties,
            )
        )
    elif split.ties:
        sentences.append(_("Other ways to part its values are as good, and the first that was tried wins."))
    if split.impurity_decrease == 0 and model.recipe.criterion != "column-order":
        sentences.append(_("A score of 0 does not stop growth, because a split further down may still gain."))
    return [sentence.format(count=split.ties, **words) for sentence in sentences]


def first_branch(
    feature: Feature, split: Split, model: Model, signs: labels.Signs = labels.PRINTED
) -> str | None:
    """What takes the first branch of a split in two."""
    if split.threshold is not None:
        sign, _other, bound = labels.cut_signs(split.threshold, signs, model.source is not None)
        return f"{sign} {show_number(bound, feature.notation)}"
    if len(split.values) < 2 or model.recipe.branching not in ("subsets", "one-vs-rest"):
        return None
    return labels.subset(feature, split.values[split.branches == 0].tolist(), signs)


def _departure(tree: Tree, node: int, table: GainTable) -> list[str]:
    """Why a split need not be the winner of its table."""
    if tree.reason[node] == Reason.BY_HAND and tree.model.recipe.searched:
        sentences = [_("The search chose {feature}, because the whole tree is then smaller.")]
    elif tree.reason[node] == Reason.BY_HAND:
        sentences = [_("The split on {feature} was chosen by hand.")]
    else:
        sentences = [
            _("The split on {feature} was chosen for fewer rows, and pruning then raised it to here.")
        ]
    if table.made:
        sentences.append(_("Its best split here would be {test}, which scores {score}."))
    if table.best:
        sentences.append(_("The highest {measure} is that of {names}."))
    return sentences


def _given(tree: Tree, node: int, table: GainTable) -> list[str]:
    """How a node of a tree that was made elsewhere fares on the attached table."""
    if not tree.weight[node]:
        return [_("No row of this table reaches this node.")]
    model = tree.model
    if tree.is_leaf(node):
        majority = [] if labels.answers_majority(tree, node) else [str(sources.answer_is_not_the_majority())]
        return [_("The given tree has a leaf here."), *majority]
    feature, best = tree.split_feature(node), table.splits[tree.feature[node]]
    own = table.made or best
    if np.count_nonzero(tree.weight[tree.children(node)]) < 2 or best.status == FeatureStatus.ONE_VALUE:
        sentences = [_("The given tree splits on {feature}, which does not part these rows.")]
    elif not same_score(own.score, best.score, table):
        sentences = [_("The given tree splits on {feature}. The usual split on it, {test}, scores {score}.")]
    elif tree.feature[node] in table.best:
        sentences = [_("The given tree splits on {feature}, and no split has a higher {measure}.")]
    else:
        sentences = [_("The given tree splits on {feature}.")]
    if table.best and tree.feature[node] not in table.best:
        sentences.append(_("The highest {measure} is that of {names}."))
    words = {
        "feature": feature.name,
        "names": listed([model.features[position].name for position in table.best]),
        "measure": measures.phrase(model),
        "score": measures.written(model, "score", best.score),
        "test": first_branch(feature, best, model) or _("a branch for each value"),
    }
    return [sentence.format(**words) for sentence in sentences]


def why_a_leaf(tree: Tree, node: int) -> str:
    recipe = tree.model.recipe
    if recipe.max_depth == 0 and tree.reason[node] == Reason.MAX_DEPTH:
        return _("This node is a leaf until it is split by hand.") + (
            "" if recipe.splits or recipe.by_hand else " " + _("It lies at the depth limit, 0.")
        )
    wording = {
        Reason.BY_HAND: _("The search made this a leaf, because no split below it corrects a row.")
        if recipe.searched
        else _("This node was made a leaf by hand."),
        Reason.PURE: _("This is a leaf because all its rows have the same value.")
        if tree.model.regression
        else _("This is a leaf because all its rows have the same class."),
        Reason.NEARLY_PURE: _(
            "This is a leaf because less than a tenth of a row disagrees with its majority."
        ),
        Reason.NO_CANDIDATE: _("This is a leaf because no feature has two values here."),
        Reason.MAX_DEPTH: _("This is a leaf because it lies at the depth limit, {depth}."),
        Reason.DEPTH_LIMIT: _("This is a leaf because no tree grows past depth {depth}."),
        Reason.MIN_SPLIT: _("This is a leaf because it has fewer than the {split} rows that a split needs."),
        Reason.MIN_LEAF: _(
            "This is a leaf because no split that was tried leaves at least {leaf} rows in each branch. "
            "Like rpart, the search does not always try every pair of subsets."
        )
        if recipe.branching == "subsets" and not all(feature.numeric for feature in tree.model.features)
        else _("This is a leaf because no split leaves enough rows in two branches, at least {leaf} each."),
        Reason.MIN_GAIN: _("This is a leaf because the split with the best ratio gains no more than {gain}.")
        if recipe.criterion == "gain-ratio" and recipe.min_gain
        else _("This is a leaf because the first column that can split it gains no more than {gain}.")
        if recipe.criterion == "column-order"
        else _("This is a leaf because no feature scores more than {gain}."),
        Reason.PRUNED: _("This is a leaf because pruning cut away its branches."),
        Reason.COLLAPSED: _(
            "This is a leaf because its branches corrected no training row, and J48 undoes those."
        ),
        Reason.RAISED: _("This was a leaf further down. Pruning raised it, and sent it more rows."),
        Reason.EMPTY: _("No row takes this branch, so it answers as its parent does."),
        Reason.OTHER: _("No row here has any of the other values, so they answer as the parent does."),
    }[Reason(tree.reason[node])]
    split, leaf = (formatting.shortest(limit or 0) for limit in (least_to_split(tree.model), recipe.min_leaf))
    gain = measures.least_gain(recipe.min_gain or 0, None if tree.model.regression else recipe.criterion)
    return wording.format(depth=tree.depth[node], split=split, leaf=leaf, gain=gain)


def _class_tie(tree: Tree, node: int) -> list[str]:
    counts = tree.counts(int(tree.counted_at[node]))
    most = max(counts.values(), default=0)
    tied = [tree.model.classes[label] for label in sorted(counts) if counts[label] >= most - CLASS_TIE]
    return [class_tie(tied, tree.model.recipe.class_ties)] if len(tied) > 1 else []


def class_tie(classes: list[str], rule: str) -> str:
    message = {
        "first-seen": _("The classes {names} tie. {first} wins because the table has it first."),
        "first-sorted": _("The classes {names} tie. {first} wins because it sorts first."),
        "last-sorted": _("The classes {names} tie. {first} wins because it sorts last."),
    }[rule]
    return message.format(names=listed(classes), first=classes[0])
