"""The job that compares each page with the samples, and reads its id."""

from functools import cached_property

import numpy as np
from django.db.models import QuerySet

from essaygrader.exams.locking import changing
from essaygrader.handwriting import imaging
from essaygrader.handwriting.aligning import Fit, fit, form_of, marks_on
from essaygrader.handwriting.ids import DIGITS, read_id
from essaygrader.handwriting.imaging import Grey
from essaygrader.intake.scans.images import page_image, place_of
from essaygrader.intake.scans.models import Area, Page, SideFit, Stack
from essaygrader.intake.scans.work import Turn, take_turn
from essaygrader.jobs.models import Job

PAGES_AT_ONCE = 16
WITNESSES_PER_SIDE, MOST_WITNESSES = 6, 40
ENOUGH = 0.88
"""The share of a form that must be found on a page."""
A_LEAD = 0.7
"""From this share, the page is at least turned and shifted as was found."""
TELLING = 0.015
"""A smaller difference in that share is chance."""


def fit_pages(job: Job) -> None:
    take_turn(job, _fit_next_stack)


def _fit_next_stack(unfitted: QuerySet[Page], turn: Turn) -> None:
    for stack in Stack.objects.filter(pk__in=unfitted.values("stack"))[:1]:
        form = Form(stack)
        while pages := list(unfitted.filter(stack=stack)[:PAGES_AT_ONCE]):
            found = [(page, *form.examine(page)) for page in pages]
            with changing(stack.exam_id):
                if not Stack.objects.filter(pk=stack.pk, revision=stack.revision).exists():
                    return
                for page, quarters, fits in found:
                    as_it_was = Page.objects.filter(pk=page.pk, turn=page.turn, fits__isnull=True)
                    as_it_was.update(turn=quarters, fits=fits)
            if turn.is_over:
                return


class Form:
    """What is printed on each side of a stack's papers."""

    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        samples = stack.pages.in_bulk([pk for pk, _turn in stack.samples])
        self.labels = [samples[pk].label for pk, _turn in stack.samples]
        self.usual_turns = list(dict.fromkeys(turn for _pk, turn in stack.samples))
        self.id_areas = {area.side: area for area in stack.areas.filter(kind=Area.Kind.ID)}
        codes = "".join(stack.exam.students.values_list("code", flat=True))
        self.alphabet = "".join(sorted({*DIGITS, *(each for each in codes if each.isalpha())}))

    @cached_property
    def prints(self) -> list[Grey]:
        pages = self.stack.pages.ready().filter(file__isnull=False, looks_blank=False).order_by("number")
        firsts = pages[: min(WITNESSES_PER_SIDE * self.stack.sides, MOST_WITNESSES)]
        witnesses = {page.pk: marks_on(page_image(page.pk)) for page in firsts}
        return [
            form_of(
                marks_on(page_image(sample, turn)),
                (marks for pk, marks in witnesses.items() if pk != sample),
                self.stack.areas.filter(side=side).values_list("box", flat=True),
            )
            for side, (sample, turn) in enumerate(self.stack.samples)
        ]

    @cached_property
    def is_within(self) -> list[list[bool]]:
        """Whether all of one side's print is on another too, as a bare grid is on the page that has the heading."""
        return [[fit(inner, outer).found > 1 - TELLING for outer in self.prints] for inner in self.prints]

    def examine(self, page: Page) -> tuple[int, list[SideFit]]:
        """Its turn, and how it fits each side."""
        image = page_image(page.pk)
        if page.label and any(self.labels):
            turn = page.turn if page.is_turned_by_hand else 0
            fits = [SideFit(suits=label == page.label and not turn) for label in self.labels]
        else:
            turn, found = self._best_turn(page, marks_on(image))
            fits = [
                SideFit(self._suits(side, found), *(each[1:] if each.found >= A_LEAD else ()))
                for side, each in enumerate(found)
            ]
        image = np.ascontiguousarray(np.rot90(image, turn))
        for side, area in self.id_areas.items():
            if fits[side].suits or (self.stack.sides == 1 and not page.looks_blank):
                reading = read_id(imaging.cut(image, place_of(area, image, fits[side])), self.alphabet)
                fits[side] = fits[side]._replace(code=reading.text, is_sure=reading.is_sure)
        return turn, fits

    def _best_turn(self, page: Page, marks: Grey) -> tuple[int, list[Fit]]:
        turns = [page.turn] if page.is_turned_by_hand else dict.fromkeys([*self.usual_turns, 0, 1, 2, 3])
        best: tuple[float, int, list[Fit]] = (-1, 0, [])
        for turn in turns:
            found = [fit(each, np.rot90(marks, turn)) for each in self.prints]
            share = max(each.found for each in found)
            if best[0] < 0 or share > max(best[0] + TELLING, A_LEAD):
                best = (share, turn, found)
            if share > 1 - TELLING:
                break
        return best[1:]

    def _suits(self, side: int, found: list[Fit]) -> bool:
        least = max(ENOUGH, max(each.found for each in found) - TELLING)
        rivals = [other for other, each in enumerate(found) if each.found >= least]
        has_more = any(self.is_within[side][other] and not self.is_within[other][side] for other in rivals)
        return side in rivals and not has_more
