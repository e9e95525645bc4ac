"""The YAML schema, its error messages, and the values that stand for an exercise and a variant."""
