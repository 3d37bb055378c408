"""The methods from the literature, one module each."""
