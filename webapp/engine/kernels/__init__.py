"""The inner loops. They are plain Python that runs as it is on small tables, and that Numba compiles for large ones."""
