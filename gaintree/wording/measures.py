"""The titles and formats of a gain table's columns, for each criterion."""

from gaintree import formatting
from gaintree.engine.kernels.state import ENTROPY
from gaintree.engine.model import Model
from gaintree.engine.splits.impurities import IMPURITY_OF_CRITERION
from gaintree.i18n import N_, _

TITLES = {
    "gain": N_("Information gain"),
    "corrected_gain": N_("Corrected gain"),
    "conditional_entropy": N_("Conditional entropy"),
    "split_info": N_("Split information"),
    "gain_ratio": N_("Gain ratio"),
    "gini_index": N_("Gini index"),
    "error_rate": N_("Error rate"),
    "conditional_variance": N_("Variance left"),
    "squared_error": N_("Squared error"),
}
UNITS = {"bit": N_("{figure} bits"), "nat": N_("{figure} nats"), "hartley": N_("{figure} hartleys")}
_ENTROPIES = ("entropy", "known_entropy", "conditional_entropy", "split_info", "gain", "corrected_gain")
# For each way to pick: its title, its name in a sentence, and the columns after the one that decides.
_USUAL = ("conditional_entropy", "split_info", "gain_ratio", "gini_index")
_CRITERIA = {
    "gain": (TITLES["gain"], N_("gain"), _USUAL),
    "gain-ratio": (
        TITLES["gain_ratio"],
        N_("gain ratio"),
        ("gain", "split_info", "conditional_entropy", "gini_index"),
    ),
    "corrected": (
        N_("Corrected ratio"),
        N_("corrected gain ratio"),
        ("corrected_gain", "gain", "split_info", "gain_ratio"),
    ),
    "gini": (
        N_("Decrease in Gini"),
        N_("decrease in Gini"),
        ("gini_index", "gain", "conditional_entropy", "gain_ratio"),
    ),
    "error": (N_("Decrease in error"), N_("decrease in error"), ("error_rate", "gain", "gini_index")),
    "squared-error": (
        N_("Decrease in variance"),
        N_("decrease in variance"),
        ("conditional_variance", "squared_error"),
    ),
}


def _criterion(model: Model) -> tuple[str, str, tuple[str, ...]]:
    criterion: str = "squared-error" if model.regression else model.recipe.criterion or "gain"
    if criterion == "gain-ratio" and model.recipe.preset == "j48" and any(f.numeric for f in model.features):
        criterion = "corrected"
    return _CRITERIA["gain" if criterion == "column-order" else criterion]


def columns(model: Model) -> dict[str, str]:
    """By the field of a row. The score comes first."""
    title, _phrase, others = _criterion(model)
    return {"score": _(title)} | {field: _(TITLES[field]) for field in others}


def written(model: Model, field: str, number: float) -> str:
    """A figure of a gain table, with the chosen decimals and, if it is an entropy, in the chosen unit."""
    if model.regression:
        return formatting.amount(number)
    if field == "score":
        field = "gain" if model.recipe.criterion in ("gain", "column-order", None) else field
    return formatting.score(formatting.in_unit(number) if field in _ENTROPIES else number)


def least_gain(limit: float, criterion: str | None) -> str:
    """A recipe gives an entropy in bits. Beside gains in another unit, it is written in both."""
    unit, given = formatting.style.get().unit, formatting.shortest(limit)
    if unit == "bit" or not limit or IMPURITY_OF_CRITERION.get(criterion or "") != ENTROPY:
        return given
    return _("{converted} ({given})").format(
        converted=_(UNITS[unit]).format(figure=formatting.score(formatting.in_unit(limit))),
        given=_(UNITS["bit"]).format(figure=given),
    )


def decrease_title(model: Model) -> str:
    """The title of the impurity decrease by which a feature's best cut or subsets are chosen."""
    return _(TITLES["gain"]) if model.recipe.criterion == "gain-ratio" else columns(model)["score"]


def written_decrease(model: Model, decrease: float) -> str:
    return written(model, "gain" if model.recipe.criterion == "gain-ratio" else "score", decrease)


def phrase(model: Model) -> str:
    return _(_criterion(model)[1])
