"""A tree as the dict of dicts of Harrington's "Machine Learning in Action" book."""
