"""Scoring jobs, the workers that run them, and stored machine scores."""
