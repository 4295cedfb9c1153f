"""Fit saved columns with one learner, and print the process's peak in MB: `peak.py LEARNER FOLDER`."""

import re
import sys
from pathlib import Path

import numpy as np

learner, folder = sys.argv[1], Path(sys.argv[2])
columns, labels = np.load(folder / "columns.npy"), np.load(folder / "labels.npy")
if learner == "gaintree":
    from benchmarks.tables import as_table
    from gaintree.engine.fit import fit
    from gaintree.engine.recipe import Recipe
    from gaintree.tables.datasets.prepare import prepare

    fit(prepare(as_table(columns.T, labels), Recipe()))
else:
    from sklearn.tree import DecisionTreeClassifier

    DecisionTreeClassifier(criterion="entropy").fit(columns.T, labels)
# `getrusage` would count the peak of the process that started this one.
print(int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6)
