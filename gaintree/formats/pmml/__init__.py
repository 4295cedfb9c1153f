"""PMML's TreeModel, written and read."""
