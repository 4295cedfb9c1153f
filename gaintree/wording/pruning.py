"""The reports of pruning: each decision, and the cost-complexity curve."""

from typing import Literal

from pydantic import BaseModel, Field

from gaintree import formatting
from gaintree.engine.pruning.cost_complexity import Curve
from gaintree.engine.pruning.decisions import Decisions, Measure
from gaintree.engine.tree import Tree
from gaintree.i18n import N_, _
from gaintree.wording import labels, terminal

Action = Literal["keep", "prune", "raise"]
ACTIONS: dict[Action, str] = {"keep": N_("keep"), "prune": N_("make a leaf"), "raise": N_("raise a branch")}


class PruningStep(BaseModel):
    node: int = Field(description="In the tree as it was grown.")
    path: list[str]
    feature: str
    kept: float = Field(description="The measure with the split; for weakest links, the link's strength.")
    as_leaf: float = Field(description="The measure without it; for weakest links, the strength to pass.")
    raised: float | None = Field(description="The measure with its heaviest branch in its place.")
    action: Action


class Pruning(BaseModel):
    measure: Measure | None = Field(description="Null when the tree was not pruned.")
    decisions: int
    steps: list[PruningStep] = Field(description="In order; up to 200 of them, from the one that `at` names.")


def report(unpruned: Tree, decisions: Decisions | None, start: int, count: int) -> Pruning:
    if decisions is None:
        return Pruning(measure=None, decisions=0, steps=[])
    steps = [
        PruningStep(
            node=(node := int(decisions.node[number])),
            path=labels.conditions(unpruned, node, labels.PRINTED),
            feature=unpruned.split_feature(node).name,
            kept=decisions.kept[number],
            as_leaf=decisions.as_leaf[number],
            raised=decisions.raised[number] if len(decisions.raised) else None,
            action=list(ACTIONS)[decisions.action[number]],
        )
        for number in range(len(decisions.node))[max(start, 0) :][:count]
    ]
    return Pruning(measure=decisions.measure, decisions=len(decisions.node), steps=steps)


def columns(measure: Measure | None) -> dict[str, str]:
    """The titles of the figures that are compared, by the field of a step."""
    if measure in ("cp", "ccp_alpha"):
        return {"kept": _("Strength of the link"), "as_leaf": str(measure)}
    if measure == "estimated-errors":
        return {
            "kept": _("Estimated errors, kept"),
            "as_leaf": _("As a leaf"),
            "raised": _("Heaviest branch raised"),
        }
    title = _("Validation accuracy, split") if measure == "accuracy" else _("Validation squared error, split")
    return {"kept": title, "as_leaf": _("As a leaf")}


def actions(tree: Tree) -> dict[Action, str]:
    if tree.model.recipe.prune == "validation-first":
        return {"keep": _("split"), "prune": _("do not split")}
    return {action: _(words) for action, words in ACTIONS.items()}


def figure(measure: Measure | None, number: float) -> str:
    return formatting.percent(number) if measure == "accuracy" else formatting.amount(number)


def rule(tree: Tree) -> str:
    """How the decisions were made."""
    recipe = tree.model.recipe
    if recipe.prune == "pessimistic":
        return _(
            "Children first, a node's errors are estimated at confidence {confidence:g}. It becomes a "
            "leaf, or its heaviest branch takes its place, unless that adds more than 0.1 estimated errors."
        ).format(confidence=recipe.confidence)
    if recipe.prune == "validation-first":
        return _(
            "From the root down, a node splits only if the tree then does strictly better on the "
            "validation rows."
        )
    if recipe.prune == "reduced-error" and recipe.prune_ties:
        return _(
            "The node that helps most becomes a leaf, again and again, while the tree does no worse on the"
            " validation rows."
        )
    if recipe.prune == "reduced-error":
        return _(
            "From the deepest level up, a node becomes a leaf if the tree then does strictly better on the"
            " validation rows."
        )
    if recipe.ccp_alpha is not None:
        return _(
            "A link's strength is the impurity that it saves for each leaf that it adds. The weakest go "
            "first."
        )
    words = _(
        "A link's strength is the share of the root's error that it saves for each leaf that it adds. The "
        "weakest go first."
    )
    if recipe.cp is None:
        words += " " + _(
            "Cross-validation chose cp: the smallest tree within one standard error of the best."
        )
    return words


def as_text(unpruned: Tree, found: Pruning) -> str:
    if found.measure is None:
        return _("This tree was not pruned.") + "\n"
    titles = columns(found.measure)
    rows = [[_("Node"), *titles.values(), _("Decision")]]
    for step in found.steps:
        compared = [figure(found.measure, getattr(step, field)) for field in titles]
        rows.append([f"{step.node} {step.feature}", *compared, actions(unpruned)[step.action]])
    return f"{rule(unpruned)}\n\n{terminal.aligned(rows)}"


class CurvePoint(BaseModel):
    """Errors are rates, or mean squared errors in regression."""

    cp: float = Field(description="In a recipe without other pruning, this gives the tree.")
    leaves: int
    training_error: float
    held_out_error: float
    standard_error: float
    chosen: bool = Field(description="The smallest tree within one standard error of the best.")


class CurvePoints(BaseModel):
    points: list[CurvePoint]


def curve_points(curve: Curve) -> CurvePoints:
    series = zip(curve.cp, curve.leaves, curve.training, curve.held_out, curve.standard_error, strict=True)
    rows = [(*row, step == curve.chosen) for step, row in enumerate(series)]
    return CurvePoints(
        points=[CurvePoint(**dict(zip(CurvePoint.model_fields, row, strict=True))) for row in rows]
    )


def curve_as_text(found: CurvePoints) -> str:
    rows = [["cp", _("Leaves"), _("Training error"), _("Held-out error"), _("Standard error"), ""]]
    for point in found.points:
        errors = map(formatting.amount, (point.training_error, point.held_out_error, point.standard_error))
        rows.append([formatting.shortest(point.cp), f"{point.leaves:,}", *errors, _("chosen") * point.chosen])
    return terminal.aligned(rows)
