"""The inner loops. They run as plain Python on small tables, and Numba compiles them for large ones."""
