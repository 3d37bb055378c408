"""Whose a paper is. Uploads, rosters and typing all decide it here, and ask whenever the id and the name disagree."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from itertools import count
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.exams.essays import enrol
from essaygrader.exams.models import Exam, Student
from essaygrader.formats.limits import MAX_ID_CHARACTERS
from essaygrader.formats.matching import is_part_of_name, is_same_name, likely_matches, respelled
from essaygrader.history.models import Action, Event
from essaygrader.intake.selects import NEW, SKIP, Select, choose, digest

SAME, RENAME = "same", "rename"
MAX_LISTED = 5000  # Students to choose from, in all the lists of one page together.
SHARED_ID = re.compile(r"\(\d+\)$")
"""Marks the second student to have an id, as where two classes both count from 1."""


class Source(Enum):
    PAPERS = auto()
    FILE_NAMES = auto()
    """Their words may be anything, so they never rename anyone."""
    ROSTER = auto()
    """It has the last word on how an id and a name are spelled."""
    SCORES = auto()
    """They add and rename nobody, and an id that has only lost its zeros or case needs no question."""
    CORRECTION = auto()
    """The teacher has edited a student's name, and may mean only to spell it otherwise."""


class Claim(NamedTuple):
    """Who a row, a file or a form says that someone is."""

    code: str
    name: str

    def __str__(self) -> str:
        return f"{self.code} {self.name}".strip()


class Doubt(NamedTuple):
    claim: Claim
    holder: Claim | None
    """Who has that id under another name. None if nobody has the id."""
    select: Select


class Register:
    """An exam's students, and which of them each claim stands for once the `answers` to the doubts are given."""

    def __init__(self, exam: Exam, claims: Iterable[Claim], answers: Mapping[str, Any], source: Source) -> None:
        self.exam, self.answers, self.source = exam, answers, source
        self.students = {student.code: student for student in exam.students.all()}
        has_roster = any(student.on_roster for student in self.students.values())
        self.expects_known_ids = has_roster and source not in (Source.ROSTER, Source.SCORES)
        self.names = {code: student.name for code, student in self.students.items()}
        """As they will be, with the students who are to be added."""
        self.new_ids: dict[str, str] = {}
        self.owners: dict[Claim, str] = {}
        """Each claim's student, by their present id. Claims that are left out or unanswered have none."""
        self.doubts: list[Doubt] = []
        self.for_all = choose(answers, "other_names", {"": _("Choose for each")} | self._verdicts(), "")
        self._sharing = defaultdict(list)
        for code in self.students:
            self._sharing[SHARED_ID.sub("", code)].append(code)
        self._settle(list(dict.fromkeys(claims)))

    @property
    def changes(self) -> list[tuple[Claim, Claim]]:
        """Students whose name or id would change. To be given a name for the first time is no change."""
        return [
            (Claim(code, student.name), Claim(self.new_ids.get(code, code), self.names[code]))
            for code, student in self.students.items()
            if code in self.new_ids or student.name not in ("", self.names[code])
        ]

    @property
    def outcome(self) -> list[tuple[str, str, str]]:
        """Everything that `save` would store."""
        return [(code, self.new_ids.get(code, code), self.names[code]) for code in self.owners.values()]

    def save(self, actor: User) -> dict[str, Student]:
        """The students by the ids in `owners`. Call it in the `changing` in which the register was made."""
        Event.objects.bulk_create(
            Event(
                exam_id=self.exam.pk,
                actor=actor,
                action=Action.STUDENT_CHANGED,
                subject=after.code,
                before=str(before),
                after=str(after),
            )
            for before, after in self.changes
        )
        moved = [Student(pk=self.students[code].pk, code=new) for code, new in self.new_ids.items()]
        Student.objects.bulk_update(moved, ["code"], batch_size=200)
        saved = enrol(
            self.exam, {new: name for _old, new, name in self.outcome}, on_roster=self.source is Source.ROSTER
        )
        return {old: saved[new] for old, new, _name in self.outcome}

    def _settle(self, claims: list[Claim]) -> None:
        if self.source is Source.SCORES:
            for code, known in respelled({claim.code for claim in claims} - self.names.keys(), self.names).items():
                self._sharing[code].append(known)
        unsure = [claim for claim in claims if not self._recognise(claim)]
        claimed = set(self.owners.values())
        free = {code: name for code, name in self.names.items() if code not in claimed}
        hints = self._hints(unsure, free)
        others = self._as_options(free) if len(free) * len(unsure) <= MAX_LISTED else {}
        for claim in unsure:
            if self._recognise(claim):  # As someone who was added a moment ago.
                continue
            if claim.code in self.names or claim in hints or self.expects_known_ids:
                self._ask(claim, hints.get(claim), others)
            elif self.source is not Source.SCORES:
                self._add(claim)

    def _recognise(self, claim: Claim) -> bool:
        candidates = [claim.code] if claim.code in self.names else []
        for code in candidates + self._sharing.get(claim.code, []):
            if self._agrees(claim.name, self.names[code]):
                self._give(claim, code, takes_name=self.source in (Source.ROSTER, Source.CORRECTION))
                return True
        return False

    def _agrees(self, name: str, known: str) -> bool:
        if not name or not known or name == known or is_same_name(name, known):
            return True
        return self.source is Source.FILE_NAMES and is_part_of_name(name, known)

    def _hints(self, claims: list[Claim], free: dict[str, str]) -> dict[Claim, str]:
        """Whom each claim probably means. Where any id may be new, a mere likeness of ids says nothing."""
        spelled = respelled({claim.code for claim in claims} - self.names.keys(), free)
        hints = {claim: spelled[claim.code] for claim in claims if claim.code in spelled}
        if self.source is Source.ROSTER:
            free = {code: name for code, name in free.items() if not self.students[code].on_roster}
        rest = [claim for claim in claims if claim not in hints]
        likely = likely_matches(
            [("" if code in self.names else code, name) for code, name in rest], free, by_slips=self.expects_known_ids
        )
        return hints | {claim: code for claim, code in zip(rest, likely, strict=True) if code and code != claim.code}

    def _ask(self, claim: Claim, hint: str | None, others: dict[str, str]) -> None:
        holder = Claim(claim.code, self.names[claim.code]) if claim.code in self.names else None
        options = self._as_options([hint] if hint else [])
        if hint and self._agrees(claim.name, self.names[hint]):
            default = f"={hint}"
        else:
            default = self.for_all.value if holder else "" if hint else NEW
        if holder:
            options |= self._verdicts(self._spare_id(claim.code))
            others = {key: label for key, label in others.items() if key != f"={claim.code}"}
        else:
            options |= {} if self.source is Source.SCORES else {NEW: _("Add as another student")}
            options[SKIP] = _("Do not import")
        # The name of the field says what was asked, so an answer is never taken for that of another question.
        name = f"student-{digest(claim, holder, holder and self.for_all.value)}"
        select = choose(self.answers, name, ({} if default else {"": _("Choose…")}) | options | others, default)
        self.doubts.append(Doubt(claim, holder, select))
        if select.value == NEW:
            self._add(claim)
        elif select.value in (SAME, RENAME):
            self._give(claim, claim.code, takes_name=select.value == RENAME)
        elif select.value.startswith("="):
            code = select.value[1:]
            takes_over = self.source is Source.ROSTER and not self.students[code].on_roster
            self._give(claim, code, takes_name=takes_over)
            if takes_over and not holder:
                self.new_ids[code] = claim.code

    def _verdicts(self, spare_id: str = "") -> dict[str, str]:
        different = _("Different students: add this one as %(id)s") % {"id": spare_id}
        verdicts = {
            NEW: different if spare_id else _("Different students: add them"),
            SAME: _("The same student: keep the registered name"),
            RENAME: _("The same student: change the registered name"),
            SKIP: _("Do not import"),
        }
        if self.source in (Source.FILE_NAMES, Source.SCORES):
            del verdicts[RENAME]
        if self.source is Source.SCORES:
            del verdicts[NEW]
        return verdicts

    def _add(self, claim: Claim) -> None:
        code = self._spare_id(claim.code)
        self.names[code], self.owners[claim] = claim.name, code
        self._sharing[claim.code].append(code)

    def _give(self, claim: Claim, code: str, *, takes_name: bool) -> None:
        self.owners[claim] = code
        if claim.name and (takes_name or not self.names[code]):
            self.names[code] = claim.name

    def _spare_id(self, code: str) -> str:
        if code not in self.names:
            return code
        numbered = (f"{code[: MAX_ID_CHARACTERS - 7]}({n})" for n in count(2))
        return next(each for each in numbered if each not in self.names)

    def _as_options(self, codes: Iterable[str]) -> dict[str, str]:
        return {f"={code}": str(self.students[code]) for code in codes}
