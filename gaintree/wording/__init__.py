"""A tree and its figures in words, as the pages, the API and the commands all give them."""
