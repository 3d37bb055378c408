"""The teacher's pages for setting an exam."""
