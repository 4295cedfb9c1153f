"""Exercises: a table for each student, and the marking of what they work out by hand."""
