"""From a table to what the engine takes: a dataset to grow from, or rows to classify."""
