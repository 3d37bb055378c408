"""The workbooks that a teacher can download, fill in and upload."""

from django.utils.translation import gettext as _

from essaygrader.exams.models import Exam
from essaygrader.exams.ordering import natural
from essaygrader.intake.models import Upload
from essaygrader.marking.models import Assignment

SPARE_ROWS = 500


def rows_to_fill(exam: Exam, kind: str) -> list[list[str]]:
    prompts = list(exam.prompts.all())
    if kind == Upload.Kind.SCORES:
        axes = dict.fromkeys(axis.name for prompt in prompts for axis in prompt.axes)
        labels = {prompt.number: prompt.label for prompt in prompts}
        seats = Assignment.objects.filter(essay__prompt__exam=exam)
        raters = {rater.user_id: str(rater.user) for rater in exam.raters.select_related("user")}
        theirs = seats.filter(rater__in=raters).values_list("essay__prompt__number", "rater", "essay__student__code")
        rows = sorted(theirs, key=lambda row: (*row[:2], natural(row[2])))
        header = [_("Prompt"), _("Rater"), exam.id_heading, *axes]
        return [header, *([labels[prompt], raters[rater], code] for prompt, rater, code in rows)]

    answers = [prompt.label for prompt in prompts] or [_("Essay")] if kind == Upload.Kind.ESSAYS else []
    enrolled = sorted(exam.students.values_list("code", "name"), key=lambda student: natural(student[0]))
    students = [*enrolled, *[("", "")] * SPARE_ROWS]
    # An empty text is a cell formatted as text, in which Excel keeps an id's zeros and an answer's opening "=".
    return [[exam.id_heading, _("Name"), *answers], *([*student, *[""] * len(answers)] for student in students)]
