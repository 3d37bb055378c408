"""Setting an exam: its reference texts, prompts and rubric."""
