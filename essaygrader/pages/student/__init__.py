"""Students, who have a personal link and no account. All that they are shown comes from `results.released`."""
