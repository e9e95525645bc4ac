"""Reads what students hand in: forms, tables, folders and an LMS quiz's download."""
