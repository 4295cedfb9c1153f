"""Why a node is what it is, in words."""

from webapp import figures
from webapp.engine.gains import GainTable
from webapp.engine.tree import CLASS_TIE, Reason, Tree
from webapp.i18n import _, ngettext


def listed(names: list[str]) -> str:
    shown = _(", ").join(names[:8])
    return (
        shown
        if len(names) <= 8
        else _("{names} and {count:,} more").format(names=shown, count=len(names) - 8)
    )


def explain(tree: Tree, node: int, table: GainTable) -> list[str]:
    if tree.is_leaf(node):
        return [_why_a_leaf(tree, node), *_class_tie(tree, node)]
    feature, split = tree.asks(node).name, table.splits[tree.feature[node]]
    best = [tree.model.features[position].name for position in table.best]
    if tree.reason[node] == Reason.BY_HAND:
        sentences = [_("The split on {feature} was chosen by hand.").format(feature=feature)]
        return sentences + (
            [_("The highest gain is that of {names}.").format(names=listed(best))] if best else []
        )
    if len(best) > 1:
        message = _(
            "{names} tie for the highest gain, {gain}. {feature} wins because its column comes first."
        )
    else:
        message = _("{feature} has the highest gain, {gain}, so the node splits on it.")
    sentences = [message.format(names=listed(best), feature=feature, gain=figures.rounded(split.gain))]
    if split.tied_cuts:
        message = ngettext(
            "{count:,} higher cut is as good, and the lowest wins.",
            "{count:,} higher cuts are as good, and the lowest wins.",
            split.tied_cuts,
        )
        sentences.append(message.format(count=split.tied_cuts))
    if split.gain == 0:
        sentences.append(_("A gain of 0 does not stop growth, because a split further down may still gain."))
    return sentences


def _why_a_leaf(tree: Tree, node: int) -> str:
    recipe = tree.model.recipe
    wording = {
        Reason.BY_HAND: _("This node was made a leaf by hand."),
        Reason.PURE: _("This is a leaf because all its rows have the same class."),
        Reason.NEARLY_PURE: _(
            "This is a leaf because less than a tenth of a row disagrees with its majority."
        ),
        Reason.NO_CANDIDATE: _(
            "This is a leaf because no feature has two values here. The majority answers."
        ),
        Reason.MAX_DEPTH: _(
            "This is a leaf because it lies at the depth limit, {depth}. The majority answers."
        ),
        Reason.DEPTH_LIMIT: _(
            "This is a leaf because no tree grows past depth {depth}. The majority answers."
        ),
        Reason.MIN_SPLIT: _("This is a leaf because it has fewer than the {split} rows that a split needs."),
        Reason.MIN_LEAF: _("This is a leaf because no split gives two branches at least {leaf} rows each."),
        Reason.MIN_GAIN: _("This is a leaf because no feature gains more than {gain}."),
        Reason.EMPTY: _("No row takes this branch, so it answers as its parent does."),
        Reason.OTHER: _("No row here has any of the other values, so they answer as the parent does."),
    }[Reason(tree.reason[node])]
    split, leaf, gain = (
        figures.shortest(limit or 0) for limit in (recipe.min_split, recipe.min_leaf, recipe.min_gain)
    )
    return wording.format(depth=tree.depth[node], split=split, leaf=leaf, gain=gain)


def _class_tie(tree: Tree, node: int) -> list[str]:
    counts = tree.counts(node if tree.weight[node] else int(tree.parent[node]))
    most = max(counts.values())
    tied = [tree.model.classes[label] for label in sorted(counts) if counts[label] >= most - CLASS_TIE]
    message = _("The classes {names} tie. {answer} wins because the table has it first.")
    return [message.format(names=listed(tied), answer=tree.answer(node))] if len(tied) > 1 else []
