"""Organising the marking: raters, the second reader, and the controls for one essay."""
