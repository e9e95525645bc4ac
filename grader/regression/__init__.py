"""The solver and the table of quantities."""
