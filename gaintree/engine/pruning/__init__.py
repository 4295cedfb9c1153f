"""The ways to cut a grown tree back. Each gives the pruned tree, and its decisions in order."""
