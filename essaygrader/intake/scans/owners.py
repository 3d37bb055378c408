"""Whose each paper is. The machine only proposes, and only an id that is on the list exactly as it was read."""

import re
from collections import Counter
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from essaygrader.exams.models import Essay, Student
from essaygrader.formats.cleaning import clean_id
from essaygrader.formats.matching import likely_matches, respelled
from essaygrader.intake.scans.models import Area, Stack
from essaygrader.intake.scans.sorting import Paper
from essaygrader.intake.selects import digest


@dataclass
class Claim:
    """A paper, with the id that is proposed or was typed for it."""

    paper: Paper
    code: str = ""
    student: Student | None = None
    doubt: str = ""
    """Why to look closely."""
    offers: list[Student] = field(default_factory=list)
    objections: list[str] = field(default_factory=list)
    """It is imported only once the teacher has accepted these."""

    @property
    def consent(self) -> str:
        return digest(self.objections)

    @property
    def is_doubtful(self) -> bool:
        return bool(self.doubt or self.objections)


class Owners:
    def __init__(self, stack: Stack) -> None:
        self.students = {student.code: student for student in stack.exam.students.all()}
        self.has_roster = any(student.on_roster for student in self.students.values())
        prompts = stack.areas.filter(kind=Area.Kind.ANSWER).values("prompt")
        essays = Essay.objects.filter(prompt__in=prompts)
        self.with_scans = set(essays.filter(cuts__isnull=False).values_list("student__code", flat=True))
        self.with_blanks = set(essays.filter(characters=0).values_list("student__code", flat=True))

    @property
    def awaited(self) -> list[Student]:
        return [student for code, student in self.students.items() if code not in self.with_scans]

    def typed(self, paper: Paper, typed: str) -> Claim:
        code = clean_id(typed)
        return self._claim(paper, code if code in self.students else respelled([code], self.students).get(code, code))

    def proposed(self, papers: list[Paper]) -> list[Claim]:
        """The doubtful ones first."""
        # Boxes hold no hyphens.
        bare = {re.sub(r"[\W_]", "", code): code for code in self.students}
        read = [paper.readings[0].code if paper.readings else "" for paper in papers]
        known = respelled(read, bare) | {code: code for code in read if code in bare}
        codes = [bare[known[code]] if code in known else code for code in read]
        times = Counter(codes)
        free = {student.code: "" for student in self.awaited if student.code not in times}
        near = likely_matches([(code, "") for code in codes], free, by_slips=True)
        claims = [self._proposal(*each, times[each[1]] > 1) for each in zip(papers, codes, near, strict=True)]
        return sorted(claims, key=lambda claim: (not claim.objections, bool(claim.code), not claim.doubt))

    def _proposal(self, paper: Paper, code: str, near: str | None, is_repeated: bool) -> Claim:
        claim = self._claim(paper, "")
        if not code:
            claim.doubt = _("No id was read.")
        elif is_repeated:
            claim.doubt = _("Another paper was read as %(code)s too.") % {"code": code}
        elif self.has_roster and code not in self.students:
            claim.doubt = _("It was read as %(code)s, which is not on the roster.") % {"code": code}
        else:
            claim = self._claim(paper, code)
            if not any(reading.is_sure for reading in paper.readings):
                claim.doubt = _("The machine is not sure of this id.")
            return claim
        claim.offers = [self.students[each] for each in (code, near) if each in self.students]
        return claim

    def _claim(self, paper: Paper, code: str) -> Claim:
        claim = Claim(paper, code, self.students.get(code), objections=list(paper.faults))
        if code and self.has_roster and not claim.student:
            claim.objections.append(_("%(code)s is not on the roster, and would be added.") % {"code": code})
        if code in self.with_scans:
            claim.objections.append(
                _("%(code)s already has a scan. This one would replace it and its text.") % {"code": code}
            )
        elif code in self.with_blanks:
            claim.objections.append(_("%(code)s is recorded as blank, and would be marked after all.") % {"code": code})
        return claim
