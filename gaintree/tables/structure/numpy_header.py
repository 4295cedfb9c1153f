"""The names that NumPy writes as a comment above its rows: `# a b c`."""

from gaintree.tables.grid import Record
from gaintree.tables.structure.header import HeaderTest, is_figure, vote
from gaintree.tables.values.spelling import tidy


def commented_header(head: list[Record], is_header: HeaderTest | None) -> Record | None:
    """The last comment at the top, as names, if it is cut like the rows and no other header follows."""
    at = next((at for at, record in enumerate(head) if not record.cells[0].startswith("#")), 0)
    if not at:
        return None
    comment, first = [tidy(cell) for cell in head[at - 1].cells], [tidy(cell) for cell in head[at].cells]
    if len(comment) == len(first):
        # Above words, `# legs` is more likely the number of legs.
        if not all(map(is_figure, first)) or (is_header and is_header(comment[:1])):
            return None
        names = [comment[0].removeprefix("# "), *comment[1:]]
    else:
        names = comment[1:] if comment[0] == "#" else []
    if len(names) != len(first) or any(is_figure(name) or name.endswith(":") for name in names):
        return None
    below = [record.cells for record in head[at + 1 :]]
    if not any(map(is_figure, first)) or (below and vote(first, below).header):
        return None
    return Record(head[at - 1].line, names)
