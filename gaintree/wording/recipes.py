"""Describe a recipe in words: its algorithm and its options."""

from collections.abc import Iterable, Mapping
from typing import Any

from gaintree.engine import presets
from gaintree.engine.evaluation.summary import Summary
from gaintree.engine.recipe import PRUNING_FIELDS, Recipe
from gaintree.formatting import shortest
from gaintree.i18n import N_, _
from gaintree.wording import measures, sources

PRESETS = {
    "id3": (
        "ID3",
        N_("Picks by information gain, with a branch for each value. For a numeric target, CART steps in."),
    ),
    "c45": ("C4.5", N_("Picks by gain ratio, which does not favour many values. As in the textbooks.")),
    "j48": ("J48", N_("Quinlan's full C4.5 with its pruning. The same tree as Weka 3.6's.")),
    "cart": ("CART", N_("Splits in two, by Gini or, for numbers, by squared error.")),
}
CHOICES = {
    "harrington": N_("Harrington, Machine Learning in Action"),
    "mitchell": N_("Mitchell, Machine Learning"),
    "zhou": N_("Zhou Zhihua, 机器学习"),
    "li-hang": N_("Li Hang, 统计学习方法"),
    "han": N_("Han, Data Mining"),
    "gain": N_("information gain"),
    "gain-ratio": N_("gain ratio"),
    "gini": N_("Gini index"),
    "error": N_("error rate"),
    "squared-error": N_("squared error"),
    "column-order": N_("column order"),
    "values": N_("one for each value"),
    "subsets": N_("two subsets"),
    "one-vs-rest": N_("one against the rest"),
    "first-seen": N_("the first in the table"),
    "first-sorted": N_("the first when sorted"),
    "last-sorted": N_("the last when sorted"),
    "tab": N_("tab"),
    "semicolon": N_("semicolon"),
    "bar": N_("vertical bar"),
    "comma": N_("comma"),
    "point": N_("point"),
    "wide-comma": N_("full-width comma"),
    "wide-spaces": N_("two or more spaces"),
    "spaces": N_("spaces"),
    "words": N_("words, but not short codes"),
    "all": N_("all"),
    "day-first": N_("day first"),
    "month-first": N_("month first"),
    "year-first": N_("year first"),
    "missing": N_("missing"),
    "text": N_("text"),
    "none": N_("none"),
    "pessimistic": N_("pessimistic"),
    "reduced-error": N_("reduced error"),
    "validation-first": N_("validation first"),
    "cost-complexity": N_("cost-complexity"),
}
CONVENTIONS = {
    "harrington": N_("No leaf for a value that no row has."),
    "mitchell": N_("Reduced-error pruning takes the best node first, and also prunes on a tie."),
    "zhou": N_("The Gini index has a branch for each value. Pruning must strictly raise the accuracy."),
    "li-hang": N_(
        "Gain ratio without the average gain, CART with one value against the rest, no empty leaves."
    ),
    "han": N_("Gain ratio from the average gain up, and CART with every subset: the usual settings."),
}
OMITTED = ("preset", "target", "validation", "by_hand")
DEFERRED = ("max_depth", *PRUNING_FIELDS)  # while a tree is built by hand


def choice_words(choices: Iterable[str]) -> dict[str, str]:
    return {choice: _(CHOICES[choice]) for choice in choices if choice in CHOICES}


def algorithm(given: Mapping[str, Any], summary: Summary) -> str:
    """What made a tree. A tree from a nested dict does not tell."""
    if summary.maker:
        return sources.title(summary.maker)
    if not summary.preset:
        return _("Nested dict")
    name = PRESETS[summary.preset][0]
    if _built_by_hand(given):
        return _("Built by hand")
    if _searched(given):
        return _("Found by exact search")
    return _("{algorithm} with choices by hand").format(algorithm=name) if given.get("splits") else name


def in_words(given: Mapping[str, Any], summary: Summary) -> str:
    return " · ".join([algorithm(given, summary), *departures(given, summary)])


def _built_by_hand(given: Mapping[str, Any]) -> bool:
    return bool(given.get("by_hand") or (given.get("max_depth") == 0 and given.get("splits")))


def _searched(given: Mapping[str, Any]) -> bool:
    return {choice.get("searched") for choice in given.get("splits", [])} == {True}


def departures(given: Mapping[str, Any], summary: Summary) -> list[str]:
    """What a recipe asks for beyond its target and what `algorithm` says."""
    if summary.maker:
        return []

    def value(name: str) -> str:
        found = given[name]
        if name == "min_gain":
            return measures.least_gain(found, _criterion(given, summary))
        if isinstance(found, list):
            return str(len(found)) if name == "splits" or len(found) > 3 else _(", ").join(found)
        if isinstance(found, bool):
            return _("yes") if found else _("no")
        if isinstance(found, str):
            return _(CHOICES[found]) if found in CHOICES and name != "weight" else found
        return shortest(found)

    omitted = {*OMITTED, *(["splits"] if _built_by_hand(given) or _searched(given) else [])}
    if _built_by_hand(given) and given.get("max_depth") == 0:
        omitted.add("max_depth")
    said = {
        name: _("{name}: {value}").format(name=_(field.title or name), value=value(name))
        for name, field in Recipe.model_fields.items()
        if name in given and name not in omitted
    }
    deferred = [said.pop(name) for name in DEFERRED if name in said] if given.get("by_hand") else []
    later = _("When the algorithm finishes: {options}").format(options=_(", ").join(deferred))
    return [*said.values(), *([later] if deferred else [])]


def _criterion(given: Mapping[str, Any], summary: Summary) -> str | None:
    """Of a tree of classes."""
    usual = presets.PRESETS[given.get("preset", "id3")]["criterion"]
    return None if summary.rmse is not None else given.get("criterion", usual)
