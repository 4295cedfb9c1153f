"""The layout and the picture of a tree, and the charts."""
