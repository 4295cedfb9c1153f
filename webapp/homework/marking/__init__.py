"""Mark what a student has worked out by hand at one node."""
