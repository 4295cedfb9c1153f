"""The main pages: sending a table, reading it, and looking at and sharing its tree."""
