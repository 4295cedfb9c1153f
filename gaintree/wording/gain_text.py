"""Format a gain table: its numbers, flags and footnotes, and the whole of it as text."""

from gaintree import formatting
from gaintree.engine.model import Model
from gaintree.engine.notation import show_amount
from gaintree.engine.splits.gains import FeatureStatus
from gaintree.i18n import N_, _, prose
from gaintree.wording import measures, terminal
from gaintree.wording.gain_table import FeatureGains, NodeGains
from gaintree.wording.measures import UNITS

LOGARITHMS = {"bit": "log₂", "nat": "ln", "hartley": "log₁₀"}
STATUS_WORDS = {
    FeatureStatus.BELOW_AVERAGE.code: N_("below the average gain"),
    FeatureStatus.ONE_VALUE.code: N_("one value"),
    FeatureStatus.TOO_FEW_ROWS.code: N_("too few rows"),
    FeatureStatus.NO_GAIN.code: N_("no gain after the penalty"),
}


def figure(model: Model, row: FeatureGains, field: str) -> str:
    value = getattr(row, field)
    return "–" if value is None or not row.known else measures.written(model, field, value)


def impurities(model: Model, gains: NodeGains) -> list[tuple[str, str, str]]:
    """The node's own figures: each one's field, its name and its value."""
    if gains.entropy is None or gains.gini is None:
        variance = gains.variance or 0
        return [
            ("variance", _("Variance"), formatting.amount(variance)),
            (
                "variance",
                _("Answer") if model.source else _("Mean"),
                show_amount(float(gains.prediction), model.notation),
            ),
            ("variance", _("Squared error"), formatting.amount(variance * gains.rows)),
        ]
    unit = _(UNITS[formatting.style.get().unit])
    entropy = unit.format(figure=measures.written(model, "entropy", gains.entropy))
    return [("entropy", _("Entropy"), entropy), ("gini", _("Gini"), formatting.score(gains.gini))]


def remarks(model: Model, gains: NodeGains, row: FeatureGains) -> dict[str, str]:
    """The flags beside a feature, by kind."""
    found = {}
    if row.feature == gains.chosen:
        found["chosen"] = _("chosen")
    if row.feature in gains.tied and gains.mixed:
        found["tie"] = _("tie")
    if row.ties and gains.mixed:
        message = _("{count:,} subsets tie") if row.threshold is None else _("{count:,} cuts tie")
        found["cuts"] = message.format(count=row.ties + 1)
    if row.known < 1:
        with_entropy = row.known_entropy and row.candidate
        message = _("{share} known, entropy {entropy}") if with_entropy else _("{share} known")
        entropy = figure(model, row, "known_entropy")
        found["known"] = message.format(share=formatting.percent(row.known), entropy=entropy)
    if row.known and row.standing in STATUS_WORDS:
        found["standing"] = _(STATUS_WORDS[row.standing])
    return found


def footnotes(model: Model, gains: NodeGains) -> list[str]:
    found = []
    if any(0 < row.known < 1 for row in gains.features):
        found.append(
            _("With missing values, a feature is scored on the rows that know it, and scaled by their share.")
            if model.regression
            else _(
                "With missing values: gain = share known × (entropy of the known rows − conditional entropy)."
            )
        )
    if any(row.corrected_gain != row.gain for row in gains.features):
        correction = _("J48 corrects the gain of a cut: it takes off {log}(cuts tried) ÷ rows.")
        average = _("The average is of the corrected gains, without features that have none left.")
        found.append(f"{correction.format(log=LOGARITHMS[formatting.style.get().unit])} {average}")
    return found


def as_text(model: Model, gains: NodeGains) -> str:
    classes = _(", ").join(f"{name}: {formatting.weight(weight)}" for name, weight in gains.counts.items())
    heading = [
        _("Node {node}: {path}").format(node=gains.node, path=_(", ").join(gains.path) or _("the root")),
        _("Rows: {rows}").format(rows=formatting.weight(gains.rows)) + (f" ({classes})" if classes else ""),
        "  ".join(f"{name}: {value}" for _field, name, value in impurities(model, gains)),
    ]
    columns = measures.columns(model)
    rows = [[_("Feature"), *columns.values(), ""]]
    for row in gains.features:
        name = f"{row.feature} {row.test or ''}".strip()
        flags = "; ".join(remarks(model, gains, row).values())
        rows.append([name, *(figure(model, row, field) for field in columns), flags])
    footing = [prose(gains.explanation), *footnotes(model, gains)]
    above, below = ("\n".join(map(terminal.one_line, lines)) for lines in (heading, footing))
    return f"{above}\n\n{terminal.aligned(rows)}\n{below}\n"
