"""Fill in a recipe: first from its textbook, then from its preset."""

from typing import Any

from gaintree.engine.recipe import Preset, Recipe, Textbook
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.terms import term

USUAL: dict[str, Any] = {
    "branching": "values",
    "average_gain": False,
    "empty_leaves": True,
    "prune": "none",
    "prune_ties": False,
}
PRESETS: dict[Preset, dict[str, Any]] = {
    "id3": {"criterion": "gain"},
    "c45": {"criterion": "gain-ratio", "average_gain": True},
    "j48": {"criterion": "gain-ratio", "average_gain": True, "min_leaf": 2.0, "prune": "pessimistic"},
    "cart": {"criterion": "gini", "branching": "subsets"},
}
# By book, then by the preset that it changes; "all" is for every preset.
TEXTBOOKS: dict[Textbook, dict[str, dict[str, Any]]] = {
    "harrington": {"all": {"empty_leaves": False}},
    "mitchell": {"all": {"prune_ties": True}},
    "zhou": {"cart": {"branching": "values"}},
    "li-hang": {
        "all": {"empty_leaves": False},
        "c45": {"average_gain": False},
        "cart": {"branching": "one-vs-rest"},
    },
    "han": {},  # the presets are his: the average gain, and subsets
}
BY_VALIDATION = ("reduced-error", "validation-first")


def resolve(recipe: Recipe, target: str, regression: bool) -> Recipe:
    preset = recipe.preset or ("cart" if regression else "id3")
    book = TEXTBOOKS[recipe.textbook] if recipe.textbook else {}
    fields = USUAL | PRESETS[preset] | book.get("all", {}) | book.get(preset, {})
    if regression:
        fields["criterion"] = "squared-error"
    fields |= {name: value for name, value in recipe if value is not None}
    if recipe.cp is not None or recipe.ccp_alpha is not None:
        fields["prune"] = "cost-complexity"
    if recipe.by_hand:
        fields["max_depth"] = 0
    if preset == "j48":
        fields.setdefault("min_split", 2 * fields["min_leaf"])
    resolved = recipe.model_copy(update=fields | {"preset": preset, "target": target, "validation": None})
    _check_target(resolved, regression)
    _check_pruning(recipe, resolved)
    return resolved


def _check_target(recipe: Recipe, regression: bool) -> None:
    if not regression:
        if recipe.criterion == "squared-error":
            message = _(
                "The target “{name}” holds classes, and {choice} is for numbers. "
                "Choose another criterion, or treat the target as {numeric}."
            )
            terms = {"choice": term("squared-error"), "numeric": term("numeric")}
            raise Refusal(message.format(name=recipe.target, **terms), "criterion")
        return
    for field, fits in (
        ("preset", recipe.preset == "cart"),
        ("criterion", recipe.criterion in ("squared-error", "column-order")),
        ("prune", recipe.prune != "pessimistic"),
        ("bins", recipe.bins != "mdl"),
    ):
        if not fits:
            message = _(
                "The target “{name}” holds amounts, and {choice} is for classes. Grow a regression tree "
                "with {cart} and its defaults, or treat the target as {nominal}."
            )
            terms = {"choice": term(getattr(recipe, field)), "cart": term("cart"), "nominal": term("nominal")}
            raise Refusal(message.format(name=recipe.target, **terms), field)


def _check_pruning(given: Recipe, resolved: Recipe) -> None:
    strengths = [name for name in ("cp", "ccp_alpha") if getattr(given, name) is not None]
    ways = [*strengths, *({given.prune or "none"} - {"none", "cost-complexity"})]
    if len(ways) > 1:
        message = _("{one} and {other} are two ways to prune. Choose one.")
        raise Refusal(message.format(one=term(ways[0]), other=term(ways[1])), ways[0])
    if strengths and given.prune == "none":
        message = _("{strength} prunes, and {prune} is set to {none}. Leave out one of them.")
        terms = {"strength": term(strengths[0]), "prune": term("prune"), "none": term("none")}
        raise Refusal(message.format(**terms), strengths[0])
    if given.validation and resolved.prune not in BY_VALIDATION:
        message = _("A validation table is only for pruning by {one} or {other}. Choose one.")
        raise Refusal(message.format(one=term(BY_VALIDATION[0]), other=term(BY_VALIDATION[1])), "prune")
