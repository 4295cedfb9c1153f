"""What templates may call."""

from flask import Flask

from gaintree import formatting, i18n
from gaintree.engine.notation import show_amount, show_number
from gaintree.formats import json_writer
from gaintree.lab import choosing
from gaintree.pictures import charts, colours
from gaintree.wording import captions, evaluation, gain_text, labels, measures, recipes
from webapp.actions.examples import examples
from webapp.storage.tables import Upload
from webapp.web.context import form_token, own_parameters, parameters, site
from webapp.web.lab import changes

MODULES = (
    captions,
    changes,
    charts,
    choosing,
    json_writer,
    evaluation,
    gain_text,
    labels,
    measures,
    colours,
    recipes,
)


def table_name(upload: Upload) -> str:
    if example := examples().get(upload.example or ""):
        return i18n._(example.title)
    return upload.name or i18n._("Pasted table")


def install(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.add_extension("jinja2.ext.do")
    # Translations are plain strings, filled in by `format` and then escaped like any other text.
    jinja.globals.update(_=i18n._, ngettext=i18n.ngettext, language=i18n.language.get)
    jinja.globals.update({module.__name__.rpartition(".")[2]: module for module in MODULES})
    jinja.filters.update(prose=i18n.prose, listed=i18n.listed)
    jinja.tests["starting"] = str.startswith
    jinja.globals.update(
        form_token=form_token, site=site, parameters=parameters, own_parameters=own_parameters
    )
    filters = (
        formatting.rounded,
        formatting.amount,
        formatting.weight,
        formatting.percent,
        formatting.shortest,
        formatting.in_unit,
        formatting.moment,
    )
    jinja.filters.update(
        {f.__name__: f for f in (*filters, show_amount, show_number, table_name)}, count="{:,}".format
    )
