"""Open practice. It stores nothing: the form carries the attempt, and a cookie the skills."""
