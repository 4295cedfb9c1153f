"""Bring the catalogues up to date with the strings in the source: `uv run python -m tests.catalogue`."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import polib
from babel.messages.extract import extract_from_file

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


def updated(old: polib.POFile) -> polib.POFile:
    """The strings of the source, sorted by file and wording, with the translations that `old` has."""
    files: dict[str, set[str]] = {}
    plurals: dict[str, str] = {}
    for file, message in marked():
        if isinstance(message, tuple):
            message, plural = message
            plurals[message] = plural
        files.setdefault(message, set()).add(file)
    known = {entry.msgid: entry for entry in old}
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    for message in sorted(files, key=lambda message: (min(files[message]), message)):
        before = known.get(message, polib.POEntry())
        entry = polib.POEntry(msgid=message, tcomment=before.tcomment, flags=before.flags)
        entry.occurrences = [(file, "") for file in sorted(files[message])]
        wording = before.msgstr_plural.get(0, before.msgstr)
        if message in plurals:
            entry.msgid_plural, entry.msgstr_plural = plurals[message], before.msgstr_plural or {0: wording}
        else:
            entry.msgstr = wording
        new.append(entry)
    return new


def main() -> None:
    for path in sorted(CATALOGUES.glob("*.po")):
        catalogue = updated(polib.pofile(str(path)))
        catalogue.save(str(path), newline="\n")
        waiting = [entry for entry in catalogue if not entry.translated()]
        print(f"{path.name}: {len(catalogue)} strings, {len(waiting)} to translate")
        for entry in waiting:
            print(f"  {entry.occurrences[0][0]}: {entry.msgid}")


if __name__ == "__main__":
    main()
