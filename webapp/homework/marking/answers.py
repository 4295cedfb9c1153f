"""What a student hands in for one node, and how it is read."""

import re
import unicodedata
from contextlib import suppress
from typing import Annotated

import pyarrow as pa
from pydantic import BaseModel, ConfigDict, Field

from gaintree.engine.model import Feature
from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.datasets.feature_encoding import encode
from gaintree.tables.options import Reading
from gaintree.tables.values.spelling import DASHES, Lookup, excerpt
from webapp.homework.marking.nodes import Node, NodeSplit

LONGEST = 200
Typed = Annotated[str, Field(max_length=LONGEST)]
_DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
_NUMBER = rf"([-+]?{_DECIMAL}(?:e[-+]?\d\d?)?)(?:\s*/\s*({_DECIMAL}))?"
_UNIT = r"(?:bits?|比特|位元?)"
_FIGURE = re.compile(rf"[=≈]?\s*{_NUMBER}\s*(?:{_UNIT}|\({_UNIT}\))?", re.ASCII)
_MARKS = str.maketrans({",": ".", "。": ".", "⁄": "/", "−": "-", "–": "-"})


class StudentAnswer(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    entropy: Typed = Field(default="", description="Of the node, or its Gini: 0.94, 0,940 or 5/14.")
    gains: dict[str, Typed] = Field(default={}, description="By feature, the score that the recipe picks by.")
    feature: str | None = Field(default=None, description="The feature to split on.")
    threshold: Typed = Field(default="", description="Where to cut a numeric feature.")
    values: list[str] = Field(default=[], description="Of two subsets, the values in either one.")
    leaf: str | None = Field(default=None, description="The class, in place of a feature.")


def figure(typed: str, field: str) -> float | None:
    """None if it is left blank."""
    text = unicodedata.normalize("NFKC", typed).strip()
    if not text or text in DASHES:
        return None
    found = _FIGURE.fullmatch(text.translate(_MARKS).lower())
    if not found or not float(found[2] or 1):
        message = _("“{text}” is no figure. Type it as 0.94, 0,940 or 5/14.")
        raise Refusal(message.format(text=excerpt(typed)), field)
    return float(found[1]) / float(found[2] or 1)


def position(names: tuple[str, ...] | list[str], name: str, field: str) -> int:
    found = Lookup(names).find(name)
    if found is None:
        message = _("“{text}” is none of these: {names}.")
        raise Refusal(message.format(text=excerpt(name), names=", ".join(names)), field)
    return found


def feature_at(node: Node, name: str, field: str = "feature") -> int:
    return position(list(node.model.positions), name, field)


def cut_of(feature: Feature, typed: str) -> float:
    """Written as a cell of its column is, so it may be a date or have a unit; or else as a figure."""
    text = re.sub(r"^\s*(<=|≤|<)", "", typed)
    try:
        return float(encode(pa.array([text], pa.string()), feature, Reading(), lambda _row: "")[0])
    except Refusal as refusal:
        with suppress(Refusal):
            if (number := figure(text, "threshold")) is not None:
                return number
        raise Refusal(refusal.message, "threshold") from refusal


def chosen_split(node: Node, answer: StudentAnswer, may_omit: bool = True) -> NodeSplit | None:
    """None for a leaf, and for a feature that has one value here. An omitted cut or subset is the best."""
    if answer.feature is None or (at := feature_at(node, answer.feature)) not in node.varied:
        return None
    feature = node.model.features[at]
    if feature.values is None and (answer.threshold.strip() or not may_omit):
        node_split = node.cut(at, cut_of(feature, answer.threshold))
        message, field = _("Give a cut of “{name}” that leaves rows on both sides."), "threshold"
    elif feature.values and needs_subset(node, at) and (answer.values or not may_omit):
        node_split = node.halved(at, [position(feature.values, value, "values") for value in answer.values])
        message, field = _("Choose some of the values of “{name}” for one branch, but not all."), "values"
    else:
        return node.usual(at)
    if node_split is None:
        raise Refusal(message.format(name=feature.name), field)
    return node_split


def legible(node: Node, draft: StudentAnswer) -> StudentAnswer:
    """A draft without whatever is only half typed."""

    def whole(typed: str) -> str:
        with suppress(Refusal):
            figure(typed, "")
            return typed
        return ""

    gains = {name: whole(typed) for name, typed in draft.gains.items()}
    changes: dict[str, object] = {"entropy": whole(draft.entropy), "gains": gains}
    try:
        chosen_split(node, draft, may_omit=False)
    except Refusal:
        changes["feature"] = None
    return draft.model_copy(update=changes)


def check_legible(node: Node, draft: StudentAnswer) -> None:
    """Refuse the first thing that `legible` would leave out."""
    for typed in (draft.entropy, *draft.gains.values()):
        figure(typed, "")
    chosen_split(node, draft, may_omit=False)


def needs_subset(node: Node, feature: int) -> bool:
    nominal = not node.model.features[feature].numeric
    return nominal and node.model.recipe.branching != "values" and len(node.values(feature)) > 2
