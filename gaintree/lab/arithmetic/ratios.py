"""The equations for split information, gain ratio, J48's correction and the average gain."""

import numpy as np

from gaintree.engine.splits.gains import FeatureStatus, GainTable, Split
from gaintree.formatting import in_unit
from gaintree.i18n import _
from gaintree.lab.arithmetic import formulas as f
from gaintree.lab.arithmetic import impurities
from gaintree.lab.arithmetic.formulas import MOST_TERMS, Section


def ratio_sections(table: GainTable, split: Split, decides: bool) -> list[Section]:
    parts = split.parts
    if not parts.sizes.any():
        return []
    spread = impurities.entropy(f.named(_("Split information")), np.append(parts.sizes, parts.unknown))
    words = _("The entropy of the branches' sizes.")
    if parts.unknown:
        words += " " + _("The rows with a missing value are one more branch.")
    found, gain = [Section(_("Split information"), ["split_info"], [spread], words)], in_unit(parts.gain)
    if parts.gain_ratio is None:
        words = _("There is none, since the split information is 0.")
        return [*found, Section(_("Gain ratio"), ["gain_ratio", *["score"] * decides], words=words)]

    def add_ratio(title: str, fields: list[str], top: float, result: float) -> None:
        found.append(f.section(title, fields, [f.over(f.figure(top), f.figure(spread.result))], result))

    if decides and not split.penalty:
        add_ratio(_("Gain ratio"), ["gain_ratio", "score"], gain, split.score)
    else:
        add_ratio(_("Gain ratio"), ["gain_ratio"], gain, parts.gain_ratio)
    if split.penalty:
        weight, corrected = float(table.node.sizes.sum()), gain - in_unit(split.penalty)
        cuts = f.count(round(2 ** (split.penalty * weight)))
        step = [f.figure(gain), f.minus(f.over(f.log(cuts), f.count(weight)))]
        words = _("J48 charges a cut for the number of cuts that it tried.")
        found.append(f.section(_("Corrected gain"), ["corrected_gain"], step, corrected, words))
        if decides:
            add_ratio(_("Corrected ratio"), ["score"], corrected, split.score)
    return found + average_sections(table)


def average_sections(table: GainTable) -> list[Section]:
    if table.average is None:
        return []
    gains = [
        in_unit(split.impurity_decrease - split.penalty)
        for split in table.splits
        if split.status <= FeatureStatus.BELOW_AVERAGE
    ]
    words, average = _("Only features with at least this gain may win."), in_unit(table.average)
    summed = f.total(f.shortened([f.figure(gain) for gain in gains[:MOST_TERMS]], gains))
    step = [f.times(f.share(1, len(gains)), f.bracket(summed))]
    if not np.isclose(np.mean(gains), average):
        step = [f.figure(average)]
        words += " " + _("J48 leaves features with very many values out of the average.")
    return [f.section(_("Average gain"), ["average_gain"], step, average, words)]
