"""Timings. docs/speed.md has their commands and results."""
