"""Importing the class roster, which is what lets a student with no essay show as absent."""

from django.db.models import Count
from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.exams.essays import enrol, forget_if_unused, keep_id_name
from essaygrader.exams.models import Exam
from essaygrader.formats.reading import ROSTER, Choices, Reading, read
from essaygrader.formats.sheets import Role
from essaygrader.formats.sources import Sources
from essaygrader.history.models import Action, Event
from essaygrader.intake.preview import FIRST_ROWS, Preview, digest, listed, roles_named


class RosterPreview(Preview):
    roles = roles_named(Role.TIME)

    def read(self, sources: Sources, choices: Choices) -> Reading:
        return read(sources, ROSTER, choices)

    def compare(self, exam: Exam) -> None:
        self.names = {record.student_id: record.name for record in self.reading.records}
        if not self.names:
            return
        students = list(exam.students.annotate(written=Count("essays")).order_by("code"))
        known = {student.code: student.name for student in students if student.on_roster}
        self.added = [code for code in self.names if code not in known]
        self.renamed = [code for code, name in self.names.items() if code in known and name not in ("", known[code])]
        self.figures = {
            str(self.upload.exam.words.students): len(self.names),
            _("New to the roster"): len(self.added),
            _("Name changed"): len(self.renamed),
        }
        self.first_rows = list(self.names.items())[:FIRST_ROWS]

        # Another class's roster adds to the first, and a corrected one replaces it.
        self.unlisted = [student for student in students if student.on_roster and student.code not in self.names]
        options = {"keep": _("Keep them on the roster"), "remove": _("Take them off the roster")}
        self.removing = self.select("removing", options, "keep")
        self.removed = [student.pk for student in self.unlisted] if self.removing.value == "remove" else []
        if outside := [
            each for each in students if each.written and not each.on_roster and each.code not in self.names
        ]:
            self.ask(
                _("These students have essays but are not in this roster: %(students)s (%(count)s in all).")
                % {"students": listed(outside), "count": len(outside)},
                _("Import the roster, and keep their essays"),
            )
        self.fingerprint = digest(self.names, self.removed)

    def store(self, exam: Exam, actor: User) -> str:
        keep_id_name(exam, self.id_header)
        enrol(exam, self.names, on_roster=True)
        exam.students.filter(pk__in=self.removed).update(on_roster=False)
        forget_if_unused(self.removed)
        size = exam.students.filter(on_roster=True).count()
        if self.added or self.renamed or self.removed:
            Event.objects.create(exam_id=exam.pk, actor=actor, action=Action.ROSTER_IMPORTED, after=size)
        return _("Students on the roster: %(count)s.") % {"count": size}
