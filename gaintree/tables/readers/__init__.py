"""Split the bytes of a file into a grid of strings, with a reader for each file format."""
