"""Escape text for LaTeX."""

# These need no package. The default font has no <, > or | as text.
ESCAPES = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "≠": r"$\neq$",
    "∈": r"$\in$",
}


def escape(text: str, escapes: dict[str, str] = ESCAPES) -> str:
    return "".join(escapes.get(letter, letter) for letter in text)
