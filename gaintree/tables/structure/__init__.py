"""Find the table within a file's lines: its header, titles, footer and totals."""
