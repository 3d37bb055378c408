"""Asking for work to be done in the background. `essaygrader.workers` does it."""
