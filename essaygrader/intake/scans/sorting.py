"""The pages that are not yet imported lie in one row, which is dealt into papers. The teacher puts the row right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, F
from django.utils.translation import gettext as _

from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam
from essaygrader.intake.scans.models import Page, SideFit, Stack
from essaygrader.intake.scans.work import request_work
from essaygrader.intake.selects import digest
from essaygrader.intake.typing_in import ClashError


@dataclass
class Paper:
    """One student's pages. The last paper of a row may be short."""

    pages: list[Page]
    sides: int
    may_be_shifted: bool = False

    @cached_property
    def key(self) -> str:
        """Differs once its pages do, so that a page left open cannot confirm what it did not show."""
        return digest([(page.pk, page.turn) for page in self.pages])

    @cached_property
    def scanned(self) -> dict[int, Page]:
        """By side."""
        return {side: page for side, page in enumerate(self.pages) if not page.is_missing}

    @property
    def numbers(self) -> str:
        return ", ".join(str(page.number) for page in self.scanned.values())

    @property
    def is_fitted(self) -> bool:
        return all(page.fits for page in self.scanned.values())

    @cached_property
    def readings(self) -> list[SideFit]:
        """Of its id, on each page that has one."""
        return [fit for side, page in self.scanned.items() if (fit := page.as_side(side)).code]

    @property
    def id_side(self) -> int:
        """The side to show when asking whose it is."""
        return min(self.scanned, key=lambda side: (not self.scanned[side].as_side(side).code, side))

    @property
    def id_page(self) -> Page:
        return self.scanned[self.id_side]

    @cached_property
    def faults(self) -> list[str]:
        found = [fault for side, page in self.scanned.items() if (fault := _fault_of(page, side))]
        if len(self.scanned) < self.sides:
            found.append(_("A page is missing."))
        if len({reading.code for reading in self.readings}) > 1:
            found.append(_("Its pages seem to bear different ids."))
        if self.may_be_shifted:
            found.append(_("The pages do not divide evenly, so these may belong to two people."))
        return found


def _fault_of(page: Page, side: int) -> str:
    if not page.fits or page.as_side(side).suits:
        return ""
    if page.looks_blank:
        return _("Page %(number)s is blank.") % {"number": page.number}
    if page.sides_suited:
        return _("Page %(number)s looks like side %(other)s, but lies in the place of side %(side)s.") % {
            "number": page.number,
            "other": page.sides_suited[0] + 1,
            "side": side + 1,
        }
    return _("Page %(number)s does not match the sample, so a name on it may not be hidden.") % {"number": page.number}


def papers_of(stack: Stack) -> list[Paper]:
    if not stack.sides:
        return []
    row = list(stack.pages.unsorted())
    papers = [Paper(row[n : n + stack.sides], stack.sides) for n in range(0, len(row), stack.sides)]
    # Where the sides look alike and bear no id, nothing but the count tells that a page is missing somewhere.
    if len(row) % stack.sides:
        for paper in papers:
            paper.may_be_shifted = len(paper.readings) < len(paper.scanned) and any(
                len(page.sides_suited) > 1 for page in paper.scanned.values()
            )
    return [paper for paper in papers if paper.scanned]


def pages_waiting(exams: Sequence[Exam]) -> Counter[int]:
    """By exam id. Their writers would otherwise pass for absent."""
    waiting = Page.objects.filter(stack__exam__in=exams, paper=None, is_left_out=False, file__isnull=False)
    return Counter(dict(waiting.order_by().values_list("stack__exam").annotate(count=Count("pk"))))


def turn_page(page: Page, quarters: int) -> None:
    """To this many quarter turns in all, so that asking twice turns it once."""
    with changing(page.stack.exam_id):
        _in_the_row(page)
        Page.objects.filter(pk=page.pk).update(turn=quarters % 4, is_turned_by_hand=True, fits=None)
        request_work(page.stack.exam_id)


def leave_out(page: Page) -> None:
    with changing(page.stack.exam_id):
        page = _in_the_row(page)
        if page.is_missing:
            page.delete()
        else:
            Page.objects.filter(pk=page.pk).update(is_left_out=True)


def leave_out_blanks(stack: Stack) -> int:
    with changing(stack.exam_id):
        return stack.pages.unsorted().filter(looks_blank=True).update(is_left_out=True)


def put_back(page: Page) -> None:
    with changing(page.stack.exam_id):
        Page.objects.filter(pk=page.pk).update(is_left_out=False)
        request_work(page.stack.exam_id)


def note_missing(page: Page, is_after: bool) -> None:
    """Keep a place beside this page, which moves every later page along."""
    with changing(page.stack.exam_id):
        position = _in_the_row(page).position + is_after
        page.stack.pages.filter(position__gte=position).update(position=F("position") + 1)
        page.stack.pages.create(position=position)


def swap(page: Page, number: int) -> None:
    """With the page of this number. A missing page's place is filled, and leaves no gap where the other was."""
    with changing(page.stack.exam_id):
        page = _in_the_row(page)
        other = page.stack.pages.ready().filter(number=number, paper=None).first()
        if other is None:
            raise ClashError(_("There is no page %(number)s among those not yet imported.") % {"number": number})
        Page.objects.filter(pk=other.pk).update(position=page.position, is_left_out=False)
        if page.is_missing:
            page.delete()
        else:
            Page.objects.filter(pk=page.pk).update(position=other.position, is_left_out=other.is_left_out)
        request_work(page.stack.exam_id)


def _in_the_row(page: Page) -> Page:
    if found := Page.objects.unsorted().filter(pk=page.pk).first():
        return found
    raise ClashError(_("That page has been imported or left out meanwhile, so nothing was changed."))
