"""Every change to an exam goes through `changing`, which is what makes a locked exam final."""

from collections.abc import Iterator
from contextlib import contextmanager

from essaygrader.database import writing
from essaygrader.errors import still_there
from essaygrader.exams.models import Exam


class ExamLockedError(Exception):
    def __init__(self, exam: Exam) -> None:
        self.exam = exam


def require_unlocked(exam: Exam) -> None:
    """A page that is only a form calls it too, so that no one fills in what would be refused."""
    if exam.locked_at:
        raise ExamLockedError(exam)


@contextmanager
def holding(exam_id: int) -> Iterator[Exam]:
    """A transaction in which nothing else changes this exam. It gives the exam as it is now.

    Holding the exam's row makes PostgreSQL take one writer at a time, as SQLite does.
    """
    with writing():
        yield still_there(Exam.objects.select_for_update(no_key=True), pk=exam_id)


@contextmanager
def changing(exam_id: int) -> Iterator[Exam]:
    """The same, for all that a lock forbids: whatever touches essays, marks or how they are scored."""
    with holding(exam_id) as exam:
        require_unlocked(exam)
        yield exam
