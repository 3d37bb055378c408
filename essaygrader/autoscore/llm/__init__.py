"""The school's own language model: a source of signals with its own queue, digest and storage."""
