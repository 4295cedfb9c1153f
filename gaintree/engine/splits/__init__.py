"""A node's splits: its rows, its gain table and the figures behind each score."""
