"""Uploading essays and rosters: read, preview, import."""
