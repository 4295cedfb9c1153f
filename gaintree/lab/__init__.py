"""Teaching tools: worked arithmetic, splits by hand, comparing trees, and the search for the smallest."""
