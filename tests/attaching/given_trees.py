"""Trees made elsewhere, and tables to attach to them."""

import random
from io import BytesIO

import pandas as pd

from gaintree.attaching import attach
from gaintree.formats.opening import open_tree
from gaintree.tables.options import Limits
from tests.support import table_of


def attached(tree, source, target=None):
    given = open_tree(tree.encode()) if isinstance(tree, str) else tree
    return attach(given, table_of(source), Limits(), target)


def frame_of(content):
    return pd.read_csv(BytesIO(content), sep="\t", na_values="?")


def file_of(frame):
    return frame.to_csv(sep="\t", index=False).encode()


def random_table(seed, rows=60, missing=0.0, regression=False, colours=("red", "blue", "green", "dark")):
    dice = random.Random(seed)

    def row():
        size, weight = round(dice.gauss(0, 3), 2), dice.randint(10, 30)
        colour, shape = dice.choice(colours), dice.choice(["round", "long", "flat"])
        signal = size + 3 * (colour == "red") - 2 * (shape == "flat") + dice.gauss(0, 2)
        target = f"{signal:.3f}" if regression else "low" if signal < -1 else "mid" if signal < 2 else "high"
        return [*("?" if dice.random() < missing else cell for cell in (size, colour, weight, shape)), target]

    lines = [["size", "colour", "weight", "shape", "y"], *(row() for _ in range(rows))]
    return "".join("\t".join(map(str, line)) + "\n" for line in lines).encode()
