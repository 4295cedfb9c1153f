"""What the forms call the fields and choices of a recipe and of an evaluation."""

from webapp.actions.fields import fields
from webapp.engine.evaluate import Trial
from webapp.engine.recipe import Recipe
from webapp.render.recipes import CHOICES, PRESETS
from webapp.terms import form_words

WORDS = {
    **CHOICES,
    **{code: name for code, (name, _description) in PRESETS.items()},
    **{code: field.title for code, field in (fields(Recipe) | fields(Trial)).items()},
}


def use_form_words(on_page: bool) -> None:
    """For the messages of this request or job."""
    form_words.set(WORDS if on_page else None)
