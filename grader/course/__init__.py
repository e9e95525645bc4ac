"""Rosters, the assignment folder, results and the class report."""
