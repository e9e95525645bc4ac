"""Sheets, solutions, plots and print: the same neutral values as HTML, text or PDF."""
