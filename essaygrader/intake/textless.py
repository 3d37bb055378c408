"""Papers that were marked by hand, and of which only the scores are imported."""

from collections import defaultdict
from collections.abc import Sequence

from essaygrader.accounts.models import User
from essaygrader.exams.essays import write_essays
from essaygrader.exams.models import Essay, Exam, Prompt, Student
from essaygrader.intake.identity import Register, Source
from essaygrader.marking.allocation import allocate
from essaygrader.marking.marks import NewMark


class TextlessPapers:
    """Until it is stored, such a paper is an essay with a negative key, so that marks can be planned for it."""

    def __init__(self, exam: Exam) -> None:
        self.blanks = set(Essay.objects.filter(prompt__exam=exam, characters=0).values_list("prompt", "student__code"))
        self.count = 0
        self.stored: dict[Prompt, list[Essay]] = defaultdict(list)

    def stand_in(self, prompt: Prompt, code: str) -> Essay | None:
        """None for an unknown student, and for one whose paper is on record as blank."""
        if not code or (prompt.pk, code) in self.blanks:
            return None
        self.count += 1
        return Essay(pk=-self.count, prompt=prompt, student=Student(code=code), characters=None)

    @staticmethod
    def among(marks: Sequence[NewMark]) -> list[Essay]:
        return list(dict.fromkeys(mark.assignment.essay for mark in marks if mark.assignment.essay.pk < 0))

    def store(self, register: Register, marks: Sequence[NewMark], actor: User) -> None:
        """Those that these marks are for, to which the marks then point."""
        for essay in self.among(marks):
            self.stored[essay.prompt].append(essay)
        students = register.students if register.source is Source.SCORES else register.save(actor)
        real: dict[Essay, Essay] = {}
        for prompt, essays in self.stored.items():
            saved = write_essays(prompt, {students[essay.student.code]: None for essay in essays}, actor)
            real.update(zip(essays, saved.added, strict=True))
        for mark in marks:
            mark.assignment.essay = real.get(mark.assignment.essay, mark.assignment.essay)

    def seat_other_raters(self) -> None:
        """After the marks, so that whoever gave them has a seat."""
        for prompt in self.stored:
            allocate(prompt)
