"""gaintree, the decision-tree lab for the browser."""
