import pandas as pd
import pytest

from webapp.folders import DATA


@pytest.fixture
def tennis():
    return pd.read_csv(DATA / "tennis.tsv", sep="\t")


@pytest.fixture
def iris():
    return pd.read_csv(DATA / "iris.tsv", sep="\t")
