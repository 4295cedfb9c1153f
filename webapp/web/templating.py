"""What templates may call."""

from flask import Flask

from webapp import figures, i18n
from webapp.render import gains, labels
from webapp.render.captions import spoken
from webapp.render.palette import colour
from webapp.storage.tables import Upload
from webapp.web.context import form_token, site


def table_name(upload: Upload) -> str:
    return upload.name or i18n._("Pasted table")


def install(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.add_extension("jinja2.ext.do")
    # Translations are plain strings, filled in by `format` and then escaped like any other text.
    jinja.globals.update(_=i18n._, ngettext=i18n.ngettext, language=i18n.language.get)
    jinja.globals.update(
        form_token=form_token, site=site, colour=colour, labels=labels, spoken=spoken, gain_words=gains
    )
    jinja.filters.update(rounded=figures.rounded, weight=figures.weight, percent=figures.percent)
    jinja.filters.update(shortest=figures.shortest, table_name=table_name, count="{:,}".format)
