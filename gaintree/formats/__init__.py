"""A tree written as a file, and read back."""
