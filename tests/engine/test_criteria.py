"""Every criterion is scored, defined, named and explained, and all of those agree."""

from typing import get_args

import numpy as np
import pytest

from gaintree.engine.kernels.criteria import term, whole_terms
from gaintree.engine.recipe import Criterion
from gaintree.engine.splits.gains import gain_table
from gaintree.engine.splits.impurities import impurity_of
from gaintree.lab.arithmetic.worked import MEASURES
from gaintree.wording import measures
from gaintree.wording.recipes import CHOICES
from tests.engine.random_tables import patterned_dataset


@pytest.mark.parametrize("criterion", get_args(Criterion))
def test_a_criterion_has_all_its_parts(criterion):
    regression = criterion == "squared-error"
    for missing_share in (0, 0.2):
        dataset = patterned_dataset(1, regression, missing_share, criterion=criterion)
        impurity = impurity_of(dataset.model)
        for split in gain_table(dataset, dataset.all_rows()).splits:
            assert split.impurity_decrease == pytest.approx(split.parts.impurity_decrease(impurity))
    table = whole_terms(impurity, 9)
    np.testing.assert_allclose(table, [term(impurity, float(count), table) for count in range(10)])
    assert regression or impurity in MEASURES
    assert criterion in CHOICES
    assert measures.phrase(dataset.model)
