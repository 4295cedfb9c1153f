"""The lab's pages: worked arithmetic, evaluating, pruning, comparing and choosing by hand."""
