"""The upload pages. Scores on paper and the templates are here too, as they need `marking`."""
