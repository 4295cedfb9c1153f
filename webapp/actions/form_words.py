"""The forms' labels for the options of a recipe and of an evaluation, for use in error messages."""

from gaintree.engine.evaluation.cross_validation import Trial
from gaintree.engine.recipe import Recipe
from gaintree.fields import fields
from gaintree.terms import form_words
from gaintree.wording.recipes import CHOICES, PRESETS

WORDS = {
    **CHOICES,
    **{code: name for code, (name, _description) in PRESETS.items()},
    **{code: field.title for code, field in (fields(Recipe) | fields(Trial)).items()},
}


def use_form_words(on_page: bool) -> None:
    """For the messages of this request or job."""
    form_words.set(WORDS if on_page else None)
