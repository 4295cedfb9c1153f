"""The labels, explanations and reports of a tree, shared by the pages, the API and the commands."""
