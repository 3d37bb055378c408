from typing import Any
from uuid import UUID

from django import template

from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.intake.scans.models import Cut, tokens_by_essay
from essaygrader.intake.scans.sorting import pages_waiting
from essaygrader.marking import piles
from essaygrader.marking.models import Assignment

register = template.Library()


@register.simple_tag
def pictures_of(prompt: Prompt) -> dict[int, list[UUID]]:
    """For a list of essays, in one query. `parts/pictures.html` shows an essay's."""
    return tokens_by_essay(prompt.essays.all())


@register.simple_tag
def pictures_of_anchors(prompt: Prompt) -> dict[int, list[UUID]]:
    return tokens_by_essay(prompt.essays.filter(anchors__isnull=False))


@register.inclusion_tag("teacher/results/_scans_waiting.html", takes_context=True)
def scans_waiting(context: template.RequestContext, exam: Exam) -> dict[str, Any]:
    """For every page whose totals, ranks or grades leave out the papers that are not yet imported."""
    return {"request": context.request, "exam": exam, "scanned_pages": pages_waiting([exam])[exam.pk]}


@register.inclusion_tag("parts/scan.html")
def scan_of(essay: Essay, assignment: Assignment | None = None) -> dict[str, Any]:
    """The essay as it was written, if it was scanned. With a rater's assignment, their next one is loaded ahead."""
    tokens = list(essay.cuts.values_list("token", flat=True))
    ahead = []
    if tokens and assignment and (following := piles.next_to_mark(piles.pile_around(assignment), after=assignment)):
        ahead = list(Cut.objects.filter(essay__assignments__token=following).values_list("token", flat=True))
    return {"tokens": tokens, "ahead": ahead, "has_text": bool(essay.characters)}
