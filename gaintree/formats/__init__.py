"""Export a tree in each file format, and import it from JSON or a nested dict."""
