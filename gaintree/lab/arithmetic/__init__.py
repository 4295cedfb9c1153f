"""Show step by step how the numbers of a gain table are computed."""
