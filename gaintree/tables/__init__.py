"""Read a file into a table of typed columns, write it out again, and make datasets from it."""
