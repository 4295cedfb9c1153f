"""Export and import the dict of dicts of Harrington's book "Machine Learning in Action"."""
