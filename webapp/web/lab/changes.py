"""The sentence that says how a tree differs from the one that its URL says it `was`.

Anyone can type that URL, so the words follow from the two trees and not from the button that was pressed.
"""

from gaintree.engine.model import Model
from gaintree.i18n import ngettext
from gaintree.lab.choosing import differ_only_in_splits
from gaintree.wording import gain_text
from gaintree.wording.gain_table import NodeGains
from webapp.storage.trees import TreeRecord


def describe(now: TreeRecord, model: Model, before: TreeRecord, old_model: Model, root: NodeGains) -> str:
    """`root` has the gains at the old root. Empty where no choice or edit leads from `before` to `now`."""
    leaves = before.summary.leaves
    if before.table.id == now.table.id:
        return _after_choosing(now, before).format(leaves=leaves)
    if now.upload.example or set(model.columns).isdisjoint(old_model.columns):
        return ""
    _field, name, figure = gain_text.impurities(old_model, root)[0]
    return ngettext(
        "Before your edit: {name} {figure} at the root, and {leaves:,} leaf.",
        "Before your edit: {name} {figure} at the root, and {leaves:,} leaves.",
        leaves,
    ).format(name=name, figure=figure, leaves=leaves)


def _after_choosing(now: TreeRecord, before: TreeRecord) -> str:
    ours, theirs = now.recipe.get("splits", []), before.recipe.get("splits", [])
    leaves = before.summary.leaves
    added = [choice for choice in ours if choice not in theirs]
    dropped = [choice for choice in theirs if choice not in ours]
    by_search = all(choice.get("searched") for choice in added + dropped)  # or nothing differs
    if by_search or not differ_only_in_splits(now.recipe, before.recipe):
        return ""
    if added and dropped:
        return ngettext(
            "Before you changed your choice, the tree had {leaves:,} leaf.",
            "Before you changed your choice, the tree had {leaves:,} leaves.",
            leaves,
        )
    if dropped:
        return ngettext(
            "Before you undid your choice, the tree had {leaves:,} leaf.",
            "Before you undid your choice, the tree had {leaves:,} leaves.",
            leaves,
        )
    if not theirs and len(ours) == 1:
        return ngettext(
            "Without your choice, the tree has {leaves:,} leaf.",
            "Without your choice, the tree has {leaves:,} leaves.",
            leaves,
        )
    if not theirs:
        return ngettext(
            "Without your choices, the tree has {leaves:,} leaf.",
            "Without your choices, the tree has {leaves:,} leaves.",
            leaves,
        )
    if added != ours[-1:]:
        return ""
    return ngettext(
        "Without your last choice, the tree has {leaves:,} leaf.",
        "Without your last choice, the tree has {leaves:,} leaves.",
        leaves,
    )
