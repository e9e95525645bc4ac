"""Rosters, and telling who is who."""
