"""From the bytes of a file to a grid of text: a module for each form of file."""
