"""Steps and slips in words, and what a class's results come to."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gaintree.engine.model import Model
from gaintree.formatting import rounded
from gaintree.i18n import _
from gaintree.wording import measures
from webapp.homework.marking import margins
from webapp.homework.marking.marker import BLANK, StepMark
from webapp.homework.marking.slips import SLIPS
from webapp.homework.work import Score


class FailedStep(NamedTuple):
    step: str
    at_root: bool
    failed: int  # students
    tried: int


def step_title(model: Model, name: str) -> str:
    if name.startswith("gain:"):
        score = measures.columns(model)["score"]
        return _("{score} of {name}").format(score=score, name=name.removeprefix("gain:"))
    impurity = _("Gini of the node") if model.recipe.criterion == "gini" else _("Entropy of the node")
    return {"entropy": impurity, "feature": _("Split or leaf"), "leaf": _("Class of the leaf")}[name]


def hint(model: Model, step: StepMark) -> str:
    """It names the step, and holds no answer."""
    if step.mistake in SLIPS:
        advice = _(SLIPS[step.mistake].hint)
    elif step.mistake == BLANK:
        advice = _("This step is still empty.")
    elif step.name == "entropy":
        advice = _("Count the rows of each class at this node again, and work from their shares.")
    elif step.name == "feature":
        advice = _(SLIPS["not-highest"].hint)
    else:
        advice = _("Count the classes in each branch again, and weight each branch by its rows.")
    return _("{step}: {advice}").format(step=step_title(model, step.name), advice=advice)


def slips_of(tallies: Sequence[Score]) -> list[tuple[str, int]]:
    """Each slip with the number of students who made it, the commonest first."""
    made = (sorted(SLIPS.keys() & {*t.slips, *(step.mistake for _root, step in t.steps)}) for t in tallies)
    return Counter(_(SLIPS[code].title) for codes in made for code in codes).most_common()


def failed_steps(model: Model, tallies: Sequence[Score]) -> list[FailedStep]:
    """The steps that somebody failed at first try, the most failed first."""
    tried = Counter(place for t in tallies for place in {(step.name, root) for root, step in t.steps})
    failed = Counter(place for tally in tallies for place in _failed(tally))
    found = [
        FailedStep(step_title(model, name), root, n, tried[name, root]) for (name, root), n in failed.items()
    ]
    return sorted(found, key=lambda each: (-each.failed, each.tried, not each.at_root, each.step))


def _failed(tally: Score) -> set[tuple[str, bool]]:
    """A slip that runs through several figures counts at the first of them."""
    first: dict[tuple[str, bool], tuple[str, bool]] = {}
    for root, step in tally.steps:
        if not step.right:
            first.setdefault((step.mistake or step.name, root), (step.name, root))
    return set(first.values())


def margin_rule(model: Model, decimals: int | None = None) -> str:
    """Without `decimals`, for a teacher who has yet to choose them."""

    def margin(places: int) -> str:
        return rounded(margins.margin_of(model, places), places)

    if decimals is None:
        rule = _(
            "A figure is right within {units} units of the last decimal on either side of the exact one: "
            "±{three} with 3 decimals, ±{two} with 2."
        ).format(units=margins.units(model), three=margin(3), two=margin(2))
    else:
        rule = _("A figure is right within ±{margin} of the exact one.").format(margin=margin(decimals))
    if model.recipe.criterion != "gain-ratio":
        return rule
    ratio = _("For a gain ratio, this margin is divided by the split information if that is below 1.")
    return f"{rule} {ratio}"


def rules(model: Model) -> list[str]:
    """What a student must know of the recipe to reach its tree."""
    recipe = model.recipe
    wordings = [
        (True, _("Split on the feature with the highest {score}.").format(score=measures.phrase(model))),
        (recipe.criterion != "gini", _("Logarithms have base 2.")),
        (
            recipe.criterion == "gini",
            _("The decrease is the node's Gini less the weighted Gini of its branches."),
        ),
        (
            recipe.criterion == "gain-ratio" and recipe.average_gain,
            _("Only a feature with at least the average gain may win."),
        ),
        (
            any(feature.numeric for feature in model.features),
            _("Cut a number in two where the impurity decreases most, and give that cut's score."),
        ),
        (recipe.branching == "subsets", _("Part a category's values into the best two subsets.")),
        (recipe.branching == "one-vs-rest", _("Split a category by its best value against the rest.")),
        (recipe.max_depth, _("A node at depth {depth} is a leaf; the root has depth 0.")),
        (recipe.min_split, _("A node with fewer than {min_split:g} rows is a leaf.")),
        (recipe.min_leaf, _("Two branches of a split must each have at least {min_leaf:g} rows.")),
        (recipe.min_gain, _("A split must lower the impurity by more than {min_gain:g}.")),
    ]
    return [text.format(depth=recipe.max_depth, **dict(recipe)) for holds, text in wordings if holds]
