"""The legend of a drawing whose boxes give their counts, as in "9+5", without colours to tell them apart."""

from gaintree.engine.tree import Tree
from gaintree.i18n import _
from gaintree.pictures import colours
from gaintree.tables.values.spelling import excerpt
from gaintree.wording import captions


def count_order(tree: Tree) -> str:
    """Empty if no box has counts."""
    model = tree.model
    if model.regression or len(model.classes) > captions.MOST_COUNTS_IN_A_BOX:
        return ""
    questions = (node for node in range(len(tree)) if not tree.is_leaf(node))
    if not any("+" in captions.detail(tree, node, colours.class_weights(tree, node)) for node in questions):
        return ""
    names = " + ".join(excerpt(model.classes[label], 40) for label in model.shown_order)
    return _("Rows by class: {classes}").format(classes=names)
