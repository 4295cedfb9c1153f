"""How well a tree or a recipe does: cross-validation and its metrics."""
