"""Bring the catalogues up to date with the strings in the source: `uv run python -m tests.catalogue`."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from gaintree.i18n import CATALOGUES

ROOT = Path(__file__).parent.parent
KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}
SOURCES = {
    "gaintree/**/*.py": "python",
    "webapp/**/*.py": "python",
    "templates/**/*.html": "jinja2.ext:babel_extract",
}
JINJA = {"extensions": "jinja2.ext.do", "silent": "no"}  # or a template that is not understood is skipped
EXAMPLES = "data/examples.toml"


def marked() -> Iterator[tuple[str, str | tuple[str, str]]]:
    """Each file's name with each of its strings, or pairs of singular and plural."""
    for pattern, method in SOURCES.items():
        for path in ROOT.glob(pattern):
            for _line, message, *_rest in extract_from_file(method, path, KEYWORDS, options=JINJA):
                yield path.relative_to(ROOT).as_posix(), message
    for example in tomllib.loads((ROOT / EXAMPLES).read_text("utf-8")).values():
        for field in ("title", "teaches", "source"):
            yield EXAMPLES, example[field]


def template() -> Catalog:
    strings = Catalog()
    for file, message in sorted(marked(), key=str):
        strings.add(message, locations=[(file, 0)])
    return strings


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def wording(message) -> str:
    """In the singular, if it has several forms."""
    return message.string[0] if message.pluralizable else message.string


def main() -> None:
    for path in sorted(CATALOGUES.glob("*/LC_MESSAGES/*.po")):
        catalogue = read(path)
        catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
        waiting = [message for message in catalogue if not wording(message)]
        print(f"{catalogue.locale}: {len(catalogue)} strings, {len(waiting)} to translate")
        for message in waiting:
            print(f"  {message.locations[0][0]}: {message.id}")


if __name__ == "__main__":
    main()
