"""Reading typed text, bands, follow-through and diagnosis."""
