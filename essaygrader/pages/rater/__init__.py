"""The pages of raters and third readers."""
