"""From the data folder's lines to a prompt and its marks."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from essaygrader.demo import Line
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.models import Assignment


def prompt_fields(line: Line) -> dict[str, Any]:
    copied = {name: line[name] for name in ("title", "question", "model_answers", "key_points")}
    return copied | {"max_characters": line["max_chars"]}


def seats_of(prompt: Prompt) -> list[Assignment]:
    seats = Assignment.objects.filter(essay__prompt=prompt).unconfirmed()
    return list(seats.select_related("essay__student", "rater").order_by("essay", "rater"))


def scores_of(answer: Line, column: int) -> Scores:
    return {axis: scores[column] for axis, scores in answer["ratings"].items()}


def mark_twice(prompt: Prompt, answers: Mapping[str, Line]) -> None:
    """Each of the two raters gives their column of ratings. `answers` is by student id."""
    by_rater = defaultdict(list)
    for seat in seats_of(prompt):
        if seat.essay.student.code in answers:
            by_rater[seat.rater].append(seat)
    for column, (rater, seats) in enumerate(by_rater.items()):
        marks = [NewMark(seat, scores_of(answers[seat.essay.student.code], column)) for seat in seats]
        confirm_marks(prompt, marks, rater)
