"""The built-in bank of exercises."""
