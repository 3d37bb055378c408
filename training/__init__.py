"""Training the judge of key points. docs/judge.md describes the method."""
