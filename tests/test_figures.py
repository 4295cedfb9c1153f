import pytest

from gaintree import formatting


@pytest.mark.parametrize(
    ("write", "number", "text"),
    [
        (formatting.rounded, 0.3125, "0.313"),
        (formatting.rounded, 0.31249999999999994, "0.313"),
        (formatting.rounded, 0.3124999, "0.312"),
        (formatting.rounded, -1e-17, "0.000"),
        (formatting.rounded, 1e30, "1000000000000000000000000000000.000"),
        (formatting.score, 0.0005, "0.001"),
        (formatting.score, 0.00041, "0.00041"),
        (formatting.score, 2e-16, "0.000"),
        (formatting.weight, 1200, "1,200"),
        (formatting.weight, 7 + 14 / 15, "7.933"),
        (formatting.weight, 1e-9, "<0.001"),
        (formatting.percent, 0.99999, ">99.9%"),
        (formatting.percent, 1, "100%"),
        (formatting.shortest, 2.0, "2"),
        (formatting.shortest, 1e-5, "0.00001"),
        (formatting.shortest, 1200.0, "1200"),
        (formatting.shortest, -0.0, "0"),
    ],
)
def test_numbers_are_written_as_by_hand(write, number, text):
    assert write(number) == text
