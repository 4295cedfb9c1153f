"""HTML for a notebook. It has no script and no id, loads nothing, and styles only itself."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from markupsafe import Markup

from gaintree import differences, formatting
from gaintree.engine.model import Model
from gaintree.engine.tree import Tree
from gaintree.i18n import _, ngettext, prose
from gaintree.lab.arithmetic.explaining import Explanation
from gaintree.lab.arithmetic.formulas import Equation, Section, Step
from gaintree.pictures import colours
from gaintree.pictures.visible_nodes import View
from gaintree.tables import summary as reading
from gaintree.tables.cells import cells
from gaintree.tables.table import NumericColumn, Table
from gaintree.tables.values.spelling import excerpt
from gaintree.wording import captions, evaluation, gain_text, labels, measures
from gaintree.wording.gain_table import FeatureGains, NodeGains

MOST_FEATURES = 12  # under a tree's picture, and in a list of importances
MOST_CLASSES = 12
MOST_ROWS, MOST_COLUMNS = 8, 30
LEAST_SCALE = 0.65  # a picture shrinks this far to fit, and then scrolls
WIDEST_TOP = 1100  # pixels; a tree that is folded anyway shows fewer levels, so as to fit
Text = str | Markup  # a plain string is escaped


def size(table: Table) -> str:
    count = len(table.columns)
    columns = ngettext("{count:,} column", "{count:,} columns", count).format(count=count)
    return _(", ").join([captions.rows(table.rows), columns])


def of_table(table: Table, from_file: bool) -> str:
    columns, rows = table.columns[:MOST_COLUMNS], np.arange(min(table.rows, MOST_ROWS))
    kinds = [_("Numbers") if isinstance(column, NumericColumn) else _("Categories") for column in columns]
    head = [Markup("{}<br>{}").format(c.name, _quiet(kind)) for c, kind in zip(columns, kinds, strict=True)]
    body = zip(*(map(excerpt, cells(column, rows)) for column in columns), strict=True)
    return _page(
        _heading(size(table), reading.summary(table.decided, table.notes) if from_file else ""),
        *map(_note, map(str, table.notes)),
        _table(head, map(_row, body)),
        _more(table.rows - len(rows)),
    )


def of_tree(tree: Tree, title: str, brief: str, gains: NodeGains | None, notes: Sequence[str]) -> str:
    return _page(
        _heading(title, brief),
        *map(_note, notes),
        _picture(tree),
        *(_gains(tree.model, gains, MOST_FEATURES) if gains else ()),
    )


def of_gains(model: Model, gains: NodeGains) -> str:
    return _page(*_gains(model, gains, len(gains.features)))


def of_arithmetic(tree: Tree, node: int, position: int, worked: Explanation) -> str:
    """The sections after the one that gives the score are folded away."""
    cut = "" if worked.split.threshold is None else f" {worked.branches[0]}"
    sections = worked.sections
    shown = next((at + 1 for at, part in enumerate(sections) if "score" in part.fields), len(sections))
    others = Markup("<details><summary>{}</summary>{}</details>").format(
        _("Other measures"), Markup().join(map(_section, sections[shown:]))
    )
    return _page(
        _heading(tree.model.features[position].name + cut, _place(node, labels.conditions(tree, node))),
        _tallies(tree, node, worked),
        *map(_section, sections[:shown]),
        others if sections[shown:] else "",
    )


def of_evaluation(found: evaluation.Evaluation) -> str:
    tile = Markup("<div>{}<b>{}</b><small>{}</small></div>")
    tiles = (tile.format(name, figure, _quiet(remark)) for name, figure, remark in evaluation.headline(found))
    used = [(name, part) for name, part in found.importance.items() if part]
    rows = [_row([name, evaluation.share(part) + _bar(part / used[0][1])]) for name, part in used]
    return _page(
        _heading(found.method),
        *(_note(note.message) for note in found.notes),
        Markup('<div class="gt-tiles">{}</div>').format(Markup().join(tiles)),
        _confusion(found),
        _table([_("Feature"), _("Importance")], rows[:MOST_FEATURES]) if rows else "",
        _more(len(rows) - MOST_FEATURES),
    )


def of_difference(found: differences.Diagnosis, call: str) -> str:
    nearest = _heading(_("The nearest recipe"), found.nearness), Markup("<code>{}</code>").format(call)
    return _page(
        _heading(found.headline, "" if found.node is None else _place(found.node, found.path)),
        _paragraph(prose(found.sentences)),
        *(nearest if found.cause else ()),
    )


def _picture(tree: Tree) -> Markup:
    """As an image, so that the ids and styles of one SVG cannot reach another."""
    from gaintree.pictures.picture import picture
    from gaintree.pictures.scene import scene

    drawn = scene(tree, View(numbered=True))
    while (
        drawn.hidden and drawn.width > WIDEST_TOP and (depth := max(b.entry.level for b in drawn.boxes)) > 1
    ):
        drawn = scene(tree, View(depth=depth - 1, numbered=True))
    image = Markup(
        '<div class="gt-scroll"><img alt="{}" width="{}" style="min-width: {:.0f}px" '
        'src="data:image/svg+xml;base64,{}"></div>'
    ).format(
        captions.spoken(tree, 0),
        drawn.width,
        LEAST_SCALE * drawn.width,
        b64encode(picture(drawn, "svg")).decode(),
    )
    message = _("This is the top of the tree. draw(node=…) shows a part, and browse() all of it.")
    return image + (_paragraph(_quiet(message)) if drawn.hidden else "")


def _gains(model: Model, gains: NodeGains, most: int) -> list[Text]:
    """Of more than `most` features, the chosen one and the best."""
    best = sorted(gains.features, key=lambda row: (row.feature != gains.chosen, -row.score))[:most]
    names, columns = {row.feature for row in best}, measures.columns(model)
    tops = {field: max((abs(getattr(row, field) or 0) for row in best), default=0) or 1 for field in columns}
    rows = [_gain_row(model, gains, row, tops) for row in gains.features if row.feature in names]
    counts = list(gains.counts.items())[:MOST_CLASSES]
    facts = [(_class(model, name), formatting.weight(weight)) for name, weight in counts]
    facts += [(name, value) for _field, name, value in gain_text.impurities(model, gains) if gains.rows]
    spans = Markup().join(Markup("<span>{} <b>{}</b></span>").format(*fact) for fact in facts)
    return [
        _heading(_place(gains.node, gains.path), captions.rows(gains.rows)),
        Markup('<div class="gt-facts">{}</div>').format(spans),
        _table([_("Feature"), *columns.values()], rows),
        _more(len(gains.features) - len(rows)),
        _paragraph(prose(gains.explanation)),
        *(_paragraph(_quiet(footnote)) for footnote in gain_text.footnotes(model, gains)),
    ]


def _gain_row(model: Model, gains: NodeGains, row: FeatureGains, tops: dict[str, float]) -> Markup:
    flags = map(
        Markup('<span class="gt-flag">{}</span>').format, gain_text.remarks(model, gains, row).values()
    )
    name = Markup(" ").join([row.feature, _quiet(excerpt(row.test or "")), *flags])
    scores = (gain_text.figure(model, row, f) + _bar((getattr(row, f) or 0) / top) for f, top in tops.items())
    return _row([name, *scores], winner=row.feature == gains.chosen)


def _tallies(tree: Tree, node: int, worked: Explanation) -> Text:
    """The rows of each class in each branch."""
    model, parts, present = tree.model, worked.split.parts, tree.counts(node)
    if not len(parts.sizes):
        return ""
    classes = [label for label in model.shown_order if label in present][:MOST_CLASSES]
    rows = [
        _row([name, *map(formatting.weight, [parts.sizes[at], *(parts.counts[at, c] for c in classes)])])
        for at, name in enumerate(map(excerpt, worked.branches))
    ]
    rows += [_row([_("missing"), formatting.weight(parts.unknown)])] if parts.unknown else []
    head = ["", _("Rows"), *(_class(model, model.classes[label]) for label in classes)]
    return _table(head, rows) + _more(len(parts.sizes) - len(worked.branches))


def _section(part: Section) -> Markup:
    equations = Markup().join(map(_equation, part.equations))
    return Markup('<div class="gt-section"><b>{}</b>&ensp;{}{}</div>').format(
        part.title, _quiet(part.words), equations
    )


def _equation(line: Equation) -> Markup:
    """Each term is a formula of its own, so that a long line can break between terms."""
    math = Markup('<math displaystyle="true">{}</math>').format

    def side(step: Step) -> Markup:
        first = Markup('<mo form="infix">=</mo>') + step[0].mathml
        return Markup().join(map(math, [first, *(term.mathml for term in step[1:])]))

    *steps, result = map(side, line.sides)
    return Markup('<div class="gt-equation">{}{}<span class="gt-result">{}</span>{}</div>').format(
        math(line.name.mathml),
        Markup().join(map(Markup("<span>{}</span>").format, steps)),
        result,
        Markup('<small class="gt-quiet">{}</small>').format(line.remark) if line.remark else "",
    )


def _confusion(found: evaluation.Evaluation) -> Text:
    if not (found.classes and found.confusion):
        return ""
    names, rows = list(found.classes) if len(found.classes) <= evaluation.MOST_IN_A_MATRIX else [], []
    for actual, row in list(found.classes.items())[: evaluation.MOST_IN_A_MATRIX]:
        counts = [(name, f"{found.confusion[actual][name]:,}") for name in names]
        marked = [Markup("<b>{}</b>").format(count) if name == actual else count for name, count in counts]
        rows.append(_row([actual, *marked, evaluation.share(row.precision), evaluation.share(row.recall)]))
    head = [_("Actual \\ predicted"), *names, _("Precision"), _("Recall")]
    return _table(head, rows) + _more(len(found.classes) - len(rows))


def _page(*parts: Text) -> str:
    """MathJax is kept out, since it would take a user's $ for the start of a formula."""
    body = f"<style>{_styles()}</style>{Markup().join(parts)}"
    return f'<div class="gaintree tex2jax_ignore mathjax_ignore">{body}</div>'


@cache
def _styles() -> str:
    return files("gaintree.library").joinpath("notebook.css").read_text("utf-8")


def _place(node: int, conditions: Sequence[str]) -> str:
    return _("Node {node}: {path}").format(node=node, path=_(", ").join(conditions) or _("the root"))


def _heading(text: str, beside: str = "") -> Markup:
    return Markup("<p><b>{}</b>&ensp;{}</p>").format(text, _quiet(beside))


def _paragraph(text: Text) -> Markup:
    return Markup("<p>{}</p>").format(text)


def _note(text: str) -> Markup:
    return Markup('<p class="gt-note">{}</p>').format(text)


def _quiet(text: str) -> Markup:
    return Markup('<span class="gt-quiet">{}</span>').format(text)


def _more(count: int) -> Text:
    return _paragraph(_quiet(_("and {count:,} more").format(count=count))) if count > 0 else ""


def _class(model: Model, name: str) -> Text:
    swatch = Markup('<span class="gt-swatch" style="background: {}"></span>{}')
    return swatch.format(colours.of_class(model, name), excerpt(name))


def _bar(share: float) -> Markup:
    return Markup('<span class="gt-bar" style="width: {:.1f}em"></span>').format(5 * max(share, 0))


def _row(texts: Sequence[Text], winner: bool = False) -> Markup:
    others = Markup().join(map(Markup("<td>{}</td>").format, texts[1:]))
    opening = Markup('<tr class="gt-winner">' if winner else "<tr>")
    return opening + Markup('<th scope="row">{}</th>{}</tr>').format(texts[0], others)


def _table(head: Sequence[Text], rows: Iterable[Markup]) -> Markup:
    titles = Markup().join(map(Markup('<th scope="col">{}</th>').format, head))
    table = Markup('<div class="gt-scroll"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>')
    return table.format(titles, Markup().join(rows))
