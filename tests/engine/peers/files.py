"""Write a dataset for another program. Names become numbers, which keep their order when sorted as text."""

import numpy as np

from gaintree.engine.dataset import is_missing


def _columns(dataset):
    """The name, the values or None, and the cells of each column, the target last."""
    model = dataset.model
    names = [*(f"f{number}" for number in range(len(model.features))), "y"]
    sizes = [*(len(feature.values or ()) for feature in model.features), len(model.classes)]
    for name, size, cells in zip(names, sizes, (*dataset.columns, dataset.target), strict=True):
        values = [f"v{code:03}" for code in range(size)]
        texts = np.array(values)[cells] if size else cells.astype(str)
        yield name, values, np.where(is_missing(cells), "?", texts).tolist()


def _rows(columns):
    return map(",".join, zip(*(cells for _, _, cells in columns), strict=True))


def write_arff(dataset, path):
    columns = list(_columns(dataset))
    head = [
        f"@attribute {name} {'{' + ','.join(values) + '}' if values else 'real'}"
        for name, values, _ in columns
    ]
    path.write_text("\n".join(["@relation rows", *head, "@data", *_rows(columns), ""]))
    return path


def write_csv(dataset, path):
    columns = list(_columns(dataset))
    path.write_text("\n".join([",".join(name for name, _, _ in columns), *_rows(columns), ""]))
    return path
