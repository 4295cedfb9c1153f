"""Wraps and shortens users' text, and takes out the characters that a file format cannot hold."""

import re

from gaintree.pictures.fonts import width

_LONGEST = 300  # characters; more than any label has room for
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_UNWRITABLE = re.compile("[\ud800-\udfff\ufffe\uffff]")
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")
# A line may end after a space or a separator, and after any Chinese character with its punctuation.
_WORDS = re.compile("[\u2e80-\u9fff][，。、；：！？） ]*|-?[^ _/\u2e80-\u9fff-]+[_/-]* *|.")


def wrap(text: str, room: float, most_lines: int = 3) -> list[str]:
    """Lines of at most `room` ems. Too long a text loses its middle, since labels often differ at the end."""
    text = _clean(text)
    if width(text) <= room:
        return [text]
    lines = _fill(text, room)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [_ending(text, room)]
    return lines


def shorten(text: str, room: float) -> str:
    """One line of at most `room` ems."""
    text = _clean(text)
    return text if width(text) <= room else _fill(text, room / 2)[0] + _ending(text, room / 2)


def _clean(text: str) -> str:
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}…{text[-_LONGEST // 2 :]}"
    return _BLANKS.sub(" ", _UNWRITABLE.sub("\ufffd", _DIRECTION_OVERRIDES.sub("", text))).strip()


def _fill(text: str, room: float) -> list[str]:
    lines = [""]
    for word in _WORDS.findall(text):
        for piece in [word] if width(word.rstrip()) <= room else word:
            if lines[-1] and width((lines[-1] + piece).rstrip()) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def _ending(text: str, room: float) -> str:
    start = len(text) - 1
    while start and width(f"…{text[start - 1 :]}") <= room:
        start -= 1
    return f"…{text[start:].lstrip()}"
