"""Decision trees with their arithmetic: read a table, grow a tree, explain it and draw it."""
