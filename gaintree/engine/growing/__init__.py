"""Growing a tree: the Python around the builder kernel."""
