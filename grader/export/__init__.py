"""Files for other systems. Each target is a module with a `write`; it reads variants and computes nothing."""
