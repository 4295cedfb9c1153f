"""Teaching: worked arithmetic, comparing trees, and games with them."""
