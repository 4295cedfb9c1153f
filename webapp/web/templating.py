"""What templates may call."""

from flask import Flask

from gaintree.engine.notation import show_amount, show_number
from gaintree.formatting import amount, in_unit, moment, percent, rounded, shortest, weight
from gaintree.i18n import _, language, listed, ngettext, prose
from gaintree.lab import choosing
from gaintree.pictures import charts, colours
from gaintree.wording import captions, evaluation, gain_text, labels, measures, recipes
from webapp.actions.examples import examples
from webapp.storage.tables import Upload
from webapp.web.context import own_parameters, parameters, site
from webapp.web.lab import changes

# Each goes by its own name.
MODULES = captions, changes, charts, choosing, colours, evaluation, gain_text, labels, measures, recipes
FILTERS = amount, in_unit, moment, percent, rounded, shortest, weight, show_amount, show_number, listed, prose


def table_name(upload: Upload) -> str:
    if example := examples().get(upload.example or ""):
        return _(example.title)
    return upload.name or _("Pasted table")


def install(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.add_extension("jinja2.ext.do")
    # Translations are plain strings, filled in by `format` and then escaped like any other text.
    jinja.globals.update(_=_, ngettext=ngettext, language=language.get)
    jinja.globals.update(site=site, parameters=parameters, own_parameters=own_parameters)
    jinja.globals.update({module.__name__.rpartition(".")[2]: module for module in MODULES})
    jinja.filters.update({f.__name__: f for f in FILTERS}, table_name=table_name, count="{:,}".format)
    jinja.tests["starting"] = str.startswith
