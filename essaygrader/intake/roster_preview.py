"""Importing the class roster, which is what lets a student with no essay show as absent."""

import unicodedata

from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.exams.essays import forget_if_unused, keep_id_name
from essaygrader.exams.models import Exam, Student
from essaygrader.formats.cleaning import clean_essay
from essaygrader.formats.limits import MAX_DETAIL_CHARACTERS, MAX_DETAILS
from essaygrader.formats.reading import ROSTER, Choices, Reading, read
from essaygrader.formats.sheets import ColumnRole
from essaygrader.formats.sources import Sources
from essaygrader.formats.tables import column_letter
from essaygrader.history.models import Action, Event
from essaygrader.intake.identity import Claim, Source
from essaygrader.intake.preview import FIRST_ROWS, Preview, roles_named
from essaygrader.intake.selects import digest, listed
from essaygrader.intake.undo import undoable


class RosterPreview(Preview):
    roles = roles_named(ColumnRole.DETAIL, ColumnRole.TIME)

    def read(self, sources: Sources, choices: Choices) -> Reading:
        reading = read(sources, ROSTER, choices)
        # `identify` asks about each of them.
        reading.questions = [question for question in reading.questions if question.code != "strangers"]
        return reading

    def compare(self, exam: Exam) -> None:
        claims = [Claim(record.student_id, record.name) for record in self.reading.records]
        if not claims:
            return
        self.identify(exam, claims, Source.ROSTER)
        students, listed_ids = self.register.students, set(self.register.owners.values())
        self.added = [code for code in listed_ids if code not in students or not students[code].on_roster]
        self.figures = {
            str(exam.words.students): len(listed_ids),
            _("New to the roster"): len(self.added),
            _("Name changed"): sum(before.name not in ("", after.name) for before, after in self.register.changes),
        }
        if self.register.new_ids:
            self.figures[_("Id changed")] = len(self.register.new_ids)
        self._compare_details(claims)

        # Another class's roster adds to the first, and a corrected one replaces it.
        missing = [student for code, student in students.items() if code not in listed_ids]
        self.unlisted = [student for student in missing if student.on_roster]
        options = {"keep": _("Keep them on the roster"), "remove": _("Take them off the roster")}
        self.removing = self.select("removing", options, "keep")
        self.removed = [student.pk for student in self.unlisted] if self.removing.value == "remove" else []
        writers = set(exam.students.filter(on_roster=False, essays__isnull=False).values_list("code", flat=True))
        if outside := [student for student in missing if student.code in writers]:
            self.ask(
                _("These students have essays but are not in this roster: %(students)s (%(count)s in all).")
                % {"students": listed(outside), "count": len(outside)},
                _("Import the roster, and keep their essays"),
            )
        self.fingerprint = digest(self.register.outcome, self.register.changes, self.removed, self.details)

    def _compare_details(self, claims: list[Claim]) -> None:
        """A column that the file lacks keeps its values. An empty cell clears one."""
        # Of an id such as 1-2-15, the year and the class make groups too.
        columns = [*self.reading.columns(ColumnRole.ID)[:-1], *self.reading.columns(ColumnRole.DETAIL)]
        self.headings = {_tidy(each.header) or column_letter(each.index): each.index for each in columns}
        rows = [
            {heading: _tidy(record.row.cell(index)) for heading, index in self.headings.items()}
            for record in self.reading.records
        ]
        self.first_rows = [(*claim, row.values()) for claim, row in zip(claims[:FIRST_ROWS], rows, strict=False)]
        self.details, replaced = {}, []
        for claim, row in zip(claims, rows, strict=True):
            if code := self.register.owners.get(claim):
                old = known.details if (known := self.register.students.get(code)) else {}
                if (new := {heading: value for heading, value in (old | row).items() if value}) != old:
                    self.details[code] = new
                replaced += [f"{code} {was} → {new.get(key, '–')}" for key, was in old.items() if new.get(key) != was]
        if len(self.headings) > MAX_DETAILS or any(
            len(text) > MAX_DETAIL_CHARACTERS for row in rows for text in (*row, *row.values())
        ):
            limits = {"columns": MAX_DETAILS, "characters": MAX_DETAIL_CHARACTERS}
            self.ask(
                _("At most %(columns)d further columns can be kept, with %(characters)d characters a cell.") % limits
            )
        self.ask_about(
            replaced, _("These entries of the roster would change: %(items)s (%(count)s in all)."), _("Change them")
        )

    def store(self, exam: Exam, actor: User) -> str:
        with undoable(exam, self.upload):
            keep_id_name(exam, self.id_header)
            saved = self.register.save(actor)
            changed = [Student(pk=saved[code].pk, details=details) for code, details in self.details.items()]
            Student.objects.bulk_update(changed, ["details"], batch_size=200)
            exam.students.filter(pk__in=self.removed).update(on_roster=False)
            forget_if_unused(self.removed)
        size = exam.students.filter(on_roster=True).count()
        if self.added or self.register.changes or self.removed or self.details:
            Event.objects.create(exam_id=exam.pk, actor=actor, action=Action.ROSTER_IMPORTED, after=size)
        return _("Students on the roster: %(count)s.") % {"count": size}


def _tidy(cell: str) -> str:
    """Ａ会場 and A会場 are one group."""
    return " ".join(unicodedata.normalize("NFKC", clean_essay(cell)).split())
