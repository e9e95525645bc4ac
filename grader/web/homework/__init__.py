"""Graded work: what is stored, who may see it, and the students' pages."""
