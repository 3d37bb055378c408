"""Score short answers against a model answer or a reference text."""
