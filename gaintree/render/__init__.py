"""Views of a tree: layout, picture, JSON and text."""
