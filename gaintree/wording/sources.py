"""What to say of a tree that was made elsewhere: who made it, and where it may answer otherwise here."""

from gaintree.engine.evaluation.summary import Summary
from gaintree.engine.tree import Tree
from gaintree.i18n import N_, _, listed, ngettext
from gaintree.notes import Note, note
from gaintree.wording import labels

MAKERS = {"scikit-learn": "scikit-learn", "weka": "Weka", "rpart": "rpart"}
OTHER_TITLES = {"gaintree": N_("From gaintree"), "nested": N_("Nested dict"), "pmml": N_("From PMML")}


def title(maker: str) -> str:
    return _("From {maker}").format(maker=MAKERS[maker]) if maker in MAKERS else _(OTHER_TITLES[maker])


def _name(maker: str) -> str:
    return MAKERS.get(maker) or _("the tree's maker")


@note
def no_counts() -> str:
    return _(
        "A nested dict has no counts. For a missing value or one with no branch, each leaf counts as one row."
    )


@note
def read_as_numbers(features: list[str]) -> str:
    message = _("The keys of {names} are read as ranges of numbers. For a category, write a key as “= <=30”.")
    return message.format(names=listed(features))


@note
def counts_unknown() -> str:
    return _("The file does not give the counts of every node, so none are shown.")


@note
def rounded_cuts(maker: str, decimals: int) -> str:
    return ngettext(
        "The cuts were printed with {decimals} decimal. Very near one, {maker} may answer otherwise.",
        "The cuts were printed with {decimals} decimals. Very near one, {maker} may answer otherwise.",
        decimals,
    ).format(maker=_name(maker), decimals=decimals)


@note
def cuts_to_digits(maker: str, digits: int) -> str:
    message = _("The cuts are known to {digits} digits. Very near one, {maker} may answer otherwise.")
    return message.format(maker=_name(maker), digits=digits)


@note
def missing_values_differ(maker: str) -> str:
    message = _("A missing value blends the branches here, so {maker} may answer such a row otherwise.")
    return message.format(maker=_name(maker))


def notes_on(tree: Tree) -> list[Note]:
    """What to know about a tree that was opened from a file."""
    source, numeric = tree.model.source, [feature.name for feature in tree.inputs if feature.numeric]
    if source is None:
        return [] if labels.counted(tree) else [no_counts(), *([read_as_numbers(numeric)] if numeric else [])]
    notes = [] if source.counted else [counts_unknown()]
    if numeric and source.decimals is not None:
        notes.append(rounded_cuts(source.maker, source.decimals))
    elif numeric and source.digits is not None:
        notes.append(cuts_to_digits(source.maker, source.digits))
    if len(tree) > 1 and not source.blends:
        notes.append(missing_values_differ(source.maker))
    return notes


def summary_without_table(tree: Tree) -> Summary:
    return Summary.of(tree, round(tree.weight[0]), notes_on(tree))


# The notes on how a table was attached.


@note
def columns_taken_in_order(names: list[str]) -> str:
    message = _("The tree only numbers its features, so the table's columns are taken in order: {names}.")
    return message.format(names=listed(names))


@note
def one_hot_columns(names: list[str]) -> str:
    message = _("The tree's one-hot columns are read as one value of {names} against the rest.")
    return message.format(names=listed(names))


@note
def taken_as_unscaled(names: list[str]) -> str:
    message = _("The tree had {names} through a transformer, which is taken to have changed no number.")
    return message.format(names=listed(names))


@note
def cuts_beyond_the_rows(names: list[str]) -> str:
    message = _(
        "The tree cuts {names} beyond all the table's numbers. It may have had them scaled or recoded."
    )
    return message.format(names=listed(names))


@note
def ordinal_columns(pairs: list[str]) -> str:
    message = _("The tree has numbers for categories. They are taken as {pairs}.")
    return message.format(pairs=listed(pairs, 12))


@note
def classes_renamed(pairs: list[str]) -> str:
    message = _("The table names the tree's classes otherwise. They are taken as {pairs}.")
    return message.format(pairs=listed(pairs))


@note
def classes_not_in_table(names: list[str]) -> str:
    return _("The tree has classes that no row of the table has: {names}.").format(names=listed(names))


@note
def leaves_added(names: list[str]) -> str:
    message = _("Some values of {names} had no branch. They get a leaf that answers as its parent does.")
    return message.format(names=listed(names))


@note
def cuts_moved(count: int) -> str:
    return ngettext(
        "{count:,} rounded cut is moved, within its rounding, to where it best parts these rows.",
        "{count:,} rounded cuts are moved, within their rounding, to where they best part these rows.",
        count,
    ).format(count=count)


@note
def other_rows() -> str:
    return _("The counts here are the table's. They differ from those that the tree came with.")


# The notes on one row's answer.


@note
def near_a_rounded_cut(maker: str, feature: str) -> str:
    message = _("The value of {feature} is so near a rounded cut that {maker} may send it the other way.")
    return message.format(maker=_name(maker), feature=feature)


@note
def blended_unlike_maker(maker: str, features: list[str]) -> str:
    message = _(
        "No value for {names}, so the answer blends the branches there, and {maker} may answer otherwise."
    )
    return message.format(maker=_name(maker), names=listed(features))


@note
def stopped_unlike_maker(maker: str, features: list[str]) -> str:
    message = _(
        "The tree has no branch for this value of {names}, so the node that asks for it answers, "
        "and {maker} may answer otherwise."
    )
    return message.format(maker=_name(maker), names=listed(features))


@note
def no_rows_here() -> str:
    return _("No counted row comes this way. The answer is the tree's own; the figures are from further up.")


@note
def answer_is_not_the_majority() -> str:
    return _("The answer is the tree's own, though most of the counted rows here have another class.")


# The notes on many rows' answers.


@note
def rows_near_rounded_cuts(maker: str, count: int) -> str:
    return ngettext(
        "{count:,} row is so near a rounded cut that {maker} may answer it otherwise.",
        "{count:,} rows are so near a rounded cut that {maker} may answer them otherwise.",
        count,
    ).format(maker=_name(maker), count=count)


@note
def rows_unlike_maker(maker: str, count: int) -> str:
    return ngettext(
        "{count:,} row meets a missing value or one with no branch, so {maker} may answer it otherwise.",
        "{count:,} rows meet a missing value or one with no branch, so {maker} may answer them otherwise.",
        count,
    ).format(maker=_name(maker), count=count)
