"""The page that plots a table's rows over its tree's regions."""

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.lab import regions
from gaintree.lab.choosing import finished
from webapp.actions import trees
from webapp.web.context import site
from webapp.web.forms import page_or_chart
from webapp.web.pages.growing import grow
from webapp.web.tree_access import TreeAccess, require_rows

blueprint = Blueprint("regions", __name__, url_prefix="/t/<tree_id>/regions")


def _axes(access: TreeAccess) -> tuple[list[int], list[int]]:
    """The features that can be plotted, and the one or two that are. In regression `y` may be the target."""
    tree = access.tree
    offered = regions.plottable(tree, trees.dataset(site(), access.record))
    wanted = [request.args.get(name, type=int) for name in ("x", "y")]
    chosen = list(dict.fromkeys(at for at in [*wanted, *offered] if at in offered and at is not None))
    one = tree.model.regression and (
        wanted[1] == -1 or ("y" not in request.args and len(set(tree.used_features) & set(offered)) < 2)
    )
    return offered, chosen[: 1 if one else 2]


@blueprint.get("")
def page(tree_id: str) -> Response:
    access = require_rows(tree_id)
    (offered, axes), chart, refusal = _axes(access), None, None

    def plot() -> object:
        dataset = trees.dataset(site(), access.record)
        if len(axes) > 1:
            return regions.regions(access.tree, dataset, *axes)
        return regions.step_function(access.tree, dataset, *axes)

    try:
        if len(axes) < (1 if access.tree.model.regression else 2):
            raise Refusal(_("This plot needs two numeric features, or one and a numeric target."))
        chart = site().cache.get_localized((tree_id, "regions", *axes), plot)
    except Refusal as refused:
        refusal = refused
    others = [access.tree.model.features[at].name for at in access.tree.used_features if at not in axes]
    return page_or_chart(
        "regions.html",
        access=access,
        offered=sorted(offered),
        axes=axes,
        chart=chart,
        others=others,
        refusal=refusal,
    )


@blueprint.get("/alone")
def alone(tree_id: str) -> ResponseReturnValue:
    """Grow the tree of the plotted features alone."""
    access = require_rows(tree_id)
    axes, given = _axes(access)[1], finished(access.recipe())
    others = [feature.name for at, feature in enumerate(access.tree.model.features) if at not in axes]
    keep = [name for name in given.get("keep", []) if name not in others]
    given = given | {"ignore": [*given.get("ignore", []), *others], "keep": keep, "splits": []}
    return grow(access.record.table, given, trees.NextPage(page="regions.page"))
