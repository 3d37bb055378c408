"""Handwritten papers: uploading scans, drawing their areas, confirming whose they are, and proofreading."""
