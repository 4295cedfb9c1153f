"""A node's form as it was sent, and how it joins what other tabs and devices have saved.

With its fields, a form sends what it has `seen`: the fields that it was loaded with or last saved, and any
that it sent since without hearing back. That tells what was typed in it from what is only out of date.
"""

import re
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode

from werkzeug.datastructures import MultiDict

from gaintree.engine.model import Model
from gaintree.errors import NotFound, Refusal
from gaintree.i18n import _
from webapp.homework.marking.answers import LONGEST, StudentAnswer
from webapp.homework.results import step_title
from webapp.homework.work import NodeEntry, Work

# By name: entropy, choice (feature.N or leaf.N), and gain., cut. or values. with feature.N.
# A blank field is left out, and only the ticked values of a subset are more than one.
Fields = dict[str, list[str]]
MOST_SEEN = 100


class Conflict(Refusal):
    """One field was changed both in this form and elsewhere."""


@dataclass(frozen=True)
class Draft:
    key: str  # of its node
    fields: Fields
    seen: list[Fields]
    keep: str | None  # which side wins a conflict, once the student has said: typed or saved
    page: str = ""  # a random name of the page that sent it, if that runs its script
    turn: int = 0  # counts that page's requests

    @classmethod
    def read(cls, model: Model, form: MultiDict[str, str]) -> "Draft":
        if not re.fullmatch(r"[0-9a-f]{12}", key := form.get("node", "")):
            raise NotFound(_("This node is no longer in your tree."))
        seen = [_known(model, parse_qs(text)) for text in form.getlist("seen")[:MOST_SEEN]]
        turn = re.fullmatch(r"([0-9-]{1,24}):([0-9]{1,9})", form.get("turn", ""))
        sender = (turn[1], int(turn[2])) if turn else ("", 0)
        return cls(key, _known(model, form.to_dict(flat=False)), seen or [{}], form.get("keep"), *sender)

    def saved_in(self, work: Work) -> Fields:
        entry = work.entries.get(self.key) or NodeEntry()
        return fields_of(work.dataset.model, entry.typed, entry.spare)

    def save(self, work: Work) -> bool:
        """Say whether that changed anything. A save that a later one has overtaken changes nothing."""
        if self.turn < (work.entries.get(self.key) or NodeEntry()).turns.get(self.page, 0):
            return False
        changed = self._merge_into(work)
        if self.page and any(earlier != self.fields for earlier in self.seen[1:]):
            work.note_turn(self.key, self.page, self.turn)
            return True
        return changed

    def _merge_into(self, work: Work) -> bool:
        model, saved = work.dataset.model, self.saved_in(work)
        merged, conflicts = self._merged(saved)
        if conflicts and self.keep not in ("typed", "saved"):
            work.check_unsolved(self.key)
            message = _("Another tab or device has saved something else here:")
            raise Conflict("\n".join([message, *(_in_words(model, name, saved) for name in conflicts)]))
        if merged == saved:
            return False
        answer = _answer(model, merged)
        in_answer = fields_of(model, answer, {})
        work.save(self.key, answer, {name: texts for name, texts in merged.items() if name not in in_answer})
        return True

    def _merged(self, saved: Fields) -> tuple[Fields, list[str]]:
        """A three-way merge, field by field, and the names of the fields in conflict."""
        merged, conflicts = {}, []
        for name in saved | self.fields:
            ours, theirs, seen = self.fields.get(name), saved.get(name), [f.get(name) for f in self.seen]
            changed_here, changed_elsewhere = any(each != ours for each in seen), theirs not in [*seen, ours]
            if changed_here and changed_elsewhere:
                conflicts.append(name)
            ours_wins = not changed_elsewhere or (changed_here and self.keep == "typed")
            if winner := ours if ours_wins else theirs:
                merged[name] = winner
        return merged, conflicts


def as_text(fields: Fields) -> str:
    return urlencode(fields, doseq=True)


def fields_of(model: Model, answer: StudentAnswer, spare: Fields) -> Fields:
    fields = spare | {"entropy": [answer.entropy]}
    for at, feature in enumerate(model.features):
        fields[f"gain.feature.{at}"] = [answer.gains.get(feature.name, "")]
        if feature.name == answer.feature:
            codes = [str(code) for code, value in enumerate(feature.values or ()) if value in answer.values]
            fields["choice"] = [choice := f"feature.{at}"]
            fields |= {f"cut.{choice}": [answer.threshold], f"values.{choice}": codes}
    if answer.leaf in model.classes:
        fields["choice"] = [f"leaf.{model.classes.index(answer.leaf)}"]
    return _known(model, fields)


def _choices(model: Model) -> dict[str, str]:
    features = {f"feature.{at}": feature.name for at, feature in enumerate(model.features)}
    return features | {f"leaf.{at}": name for at, name in enumerate(model.classes)}


def _known(model: Model, sent: Fields) -> Fields:
    """Only what the form can hold."""

    def text(name: str) -> list[str]:
        return [typed[:LONGEST] for typed in sent.get(name, [])[:1] if typed]

    fields = {"entropy": text("entropy"), "choice": [c for c in text("choice") if c in _choices(model)]}
    for at, feature in enumerate(model.features):
        gain, cut, values = (f"{kind}.feature.{at}" for kind in ("gain", "cut", "values"))
        codes = map(str, range(len(feature.values or ())))
        fields |= {gain: text(gain), cut: text(cut), values: [c for c in codes if c in sent.get(values, [])]}
    return {name: texts for name, texts in fields.items() if texts}


def _answer(model: Model, fields: Fields) -> StudentAnswer:
    form = {name: texts[0] for name, texts in fields.items()}
    features = {f"feature.{at}": feature for at, feature in enumerate(model.features)}
    chosen = features.get(choice := form.get("choice", ""))
    values = (chosen and chosen.values) or ()
    return StudentAnswer(
        entropy=form.get("entropy", ""),
        gains={f.name: text for name, f in features.items() if (text := form.get(f"gain.{name}"))},
        feature=chosen.name if chosen else None,
        threshold=form.get(f"cut.{choice}", ""),
        values=[values[int(code)] for code in fields.get(f"values.{choice}", [])],
        leaf=None if chosen else _choices(model).get(choice),
    )


def _in_words(model: Model, name: str, fields: Fields) -> str:
    kind, _dot, choice = name.partition(".")
    feature, texts = _choices(model).get(choice), fields.get(name, [])
    if kind == "choice":
        title, texts = step_title(model, "feature"), [_choices(model)[text] for text in texts]
    elif kind == "cut":
        title = _("Cut of {name}").format(name=feature)
    elif kind == "values" and feature is not None:
        values = model.features[model.positions[feature]].values or ()
        title, texts = feature, [values[int(code)] for code in texts]
    else:
        title = step_title(model, f"gain:{feature}" if kind == "gain" else kind)
    return _("{step}: {advice}").format(step=title, advice=_(", ").join(texts) or "—")
