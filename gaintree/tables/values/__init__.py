"""From columns of text to numbers, dates and categories."""
