"""Export a tree as an SQL query."""
