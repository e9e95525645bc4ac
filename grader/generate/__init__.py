"""Seeds, data and redraws."""
