"""Uploading essays, rosters and scores marked on paper: read, preview, import."""
