"""Whole installations as real processes, and what happens when parts of them fail."""
