"""Bytes to rows and rows to bytes. Nothing here imports Django, so the upload page and the CLI share it."""
