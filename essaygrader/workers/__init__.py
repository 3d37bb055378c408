"""Doing the work that `essaygrader.jobs` holds, and keeping the installation tidy."""
