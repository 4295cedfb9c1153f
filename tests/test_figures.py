import pytest

from gaintree import figures


@pytest.mark.parametrize(
    ("write", "number", "text"),
    [
        (figures.rounded, 0.3125, "0.313"),
        (figures.rounded, 0.31249999999999994, "0.313"),
        (figures.rounded, 0.3124999, "0.312"),
        (figures.rounded, -1e-17, "0.000"),
        (figures.rounded, 1e30, "1000000000000000000000000000000.000"),
        (figures.score, 0.0005, "0.001"),
        (figures.score, 0.00041, "0.00041"),
        (figures.score, 2e-16, "0.000"),
        (figures.weight, 1200, "1,200"),
        (figures.weight, 7 + 14 / 15, "7.933"),
        (figures.weight, 1e-9, "<0.001"),
        (figures.percent, 0.99999, ">99.9%"),
        (figures.percent, 1, "100%"),
        (figures.shortest, 2.0, "2"),
        (figures.shortest, 1e-5, "0.00001"),
        (figures.shortest, 1200.0, "1200"),
        (figures.shortest, -0.0, "0"),
    ],
)
def test_numbers_are_written_as_by_hand(write, number, text):
    assert write(number) == text
