import pytest

from gaintree.errors import Refusal
from tests.homework.student import TABLES, dealer
from tests.support import example, made_from
from webapp.homework.setup import as_exercise, count_splits
from webapp.homework.sheets import cells_of, dataset_from, text_rows
from webapp.homework.variants import VariantGenerator, root_figures


def gaps(dataset):
    return [column.count(None) for column in cells_of(dataset)]


@pytest.mark.parametrize("recipe", ["gain", "cart"])
@pytest.mark.parametrize("table", TABLES)
def test_tables_are_alike_but_for_their_figures(table, recipe):
    deck = dealer(table, recipe, 3)
    deck.check()
    dealt, wanted = [deck.deal(f"s{number}") for number in range(12)], count_splits(deck.original, 99)
    assert len({*map(root_figures, dealt)} - {root_figures(deck.original)}) >= 11
    for each in dealt:
        assert (len(each), gaps(each)) == (len(deck.original), gaps(deck.original))
        assert max(2, wanted - 2) <= count_splits(each, 99) <= wanted + 2
        assert text_rows(dataset_from(each.model, cells_of(each))) == text_rows(each)


def test_the_seed_and_the_name_decide_the_table_and_its_spelling_does_not():
    deck = dealer("tennis")
    assert text_rows(deck.deal("Ab 12")) == text_rows(deck.deal(" ａB１２"))
    assert text_rows(deck.deal("Ab 12")) != text_rows(VariantGenerator(deck.original, "other").deal("Ab 12"))


@pytest.mark.parametrize("source", [example("fish"), "a|y" + " / p|no / q|yes" * 4])
def test_a_table_too_small_to_vary_says_so(source):
    with pytest.raises(Refusal, match="too small to vary"):
        VariantGenerator(as_exercise(made_from(source).dataset, None), "seed").check()
