"""A school's own language model as one more reader. docs/language-model.md describes it."""
