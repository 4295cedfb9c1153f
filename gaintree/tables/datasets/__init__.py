"""Turn a table into the engine's arrays: training data, test data, or rows to classify."""
