"""The figures of a gain table, worked out as on a blackboard."""
