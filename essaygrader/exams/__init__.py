"""Exams, reference texts, prompts, rubrics, students and their essays."""
