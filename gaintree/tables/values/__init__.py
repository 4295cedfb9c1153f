"""Infer the types of a grid's columns, and parse their cells as numbers, dates or categories."""
