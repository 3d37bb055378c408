from typing import Any, NamedTuple
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from essaygrader.exams.locking import require_unlocked
from essaygrader.handwriting.types import Box, Layout
from essaygrader.intake.scans.areas import draw_areas
from essaygrader.intake.scans.models import LAYOUTS, MOST_SIDES, Area, Page, Stack
from essaygrader.intake.typing_in import ClashError
from essaygrader.pages.lookups import papers_stack
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.papers.scans.forms import SMALLEST_AREA, AreaForm, RowsField
from essaygrader.pages.teacher.papers.scans.sorting import number_in


class Sample(NamedTuple):
    page: Page
    turn: int


def draw(request: Request, stack_id: UUID) -> HttpResponse:
    """The query chooses the samples, and the form sends the areas."""
    stack = papers_stack(request, stack_id)
    require_unlocked(stack.exam)
    pages = {page.number or 0: page for page in stack.pages.ready().exclude(file=None).defer("fits")}
    if not pages:
        return redirect("teacher:stack", stack.pk)
    has_imported = any(page.paper for page in pages.values())
    samples = _samples(stack, pages, QueryDict() if has_imported else request.GET)
    choices = {Area.Kind.ID.value: stack.exam.id_heading, Area.Kind.HIDDEN.value: _("Hide from raters")}
    choices |= {str(prompt.pk): str(prompt) for prompt in stack.exam.prompts.all()}

    rows, error = [_as_row(area) for area in stack.areas.all()], ""
    if request.method == "POST":
        try:
            rows = RowsField().clean(request.POST.get("areas"))
            areas = _areas(rows, choices, len(samples))
            chosen = [[each.page.pk, each.turn] for each in samples]
            draw_areas(stack, number_in(request.POST, "revision", 0), chosen, areas)
        except ValidationError as problem:
            error = problem.messages[0]
        except ClashError as problem:
            error = str(problem)
        else:
            messages.success(request, _("Saved."))
            return redirect("teacher:stack", stack.pk)
    context = {
        "exam": stack.exam,
        "stack": stack,
        "samples": samples,
        "has_imported": has_imported,
        "most_sides": min(MOST_SIDES, len(pages)),
        "last_number": max(pages),
        "choices": choices,
        "layouts": LAYOUTS,
        "rows": rows,
        "error": error,
    }
    return render(request, "teacher/papers/scans/areas.html", context)


def _samples(stack: Stack, pages: dict[int, Page], query: QueryDict) -> list[Sample]:
    """As the query says, else as they are stored, else the first pages that are not blank."""
    by_id = {page.pk: page for page in pages.values()}
    stored = [Sample(by_id[pk], turn) for pk, turn in stack.samples]
    firsts = sorted(pages.values(), key=lambda page: (page.looks_blank, page.number))
    samples: list[Sample] = []
    for side in range(max(1, min(number_in(query, "sides", stack.sides), MOST_SIDES, len(pages)))):
        usual = stored[side] if side < len(stored) else Sample(firsts[side], samples[-1].turn if samples else 0)
        page = pages.get(number_in(query, f"page-{side}", 0), usual.page)
        samples.append(Sample(page, number_in(query, f"turn-{side}", usual.turn) % 4))
    return samples


def _as_row(area: Area) -> dict[str, Any]:
    what, layout = str(area.prompt_id or area.kind), area.layout or Layout.VERTICAL_GRID
    edges = dict(zip(Box._fields, area.box, strict=True))
    return {"key": area.pk, "side": area.side, "what": what, "layout": layout, **edges}


def _areas(rows: list[dict[str, Any]], choices: dict[str, str], sides: int) -> list[Area]:
    forms = [AreaForm(choices, row) for row in rows]
    if not all(form.is_valid() for form in forms):
        raise ValidationError(_("An area lies outside its page, or its prompt has been deleted."))
    areas = [area for form in forms if (area := form.area).side < sides]
    if any(min(Box(*area.box).width, Box(*area.box).height) < SMALLEST_AREA for area in areas):
        raise ValidationError(_("An area is too small. Remove it, or draw it again."))
    if not any(area.kind == Area.Kind.ANSWER for area in areas):
        raise ValidationError(_("Draw the answer area of at least one prompt."))
    with_ids = [area.side for area in areas if area.kind == Area.Kind.ID]
    if len(with_ids) > len(set(with_ids)):
        raise ValidationError(_("A page can have only one area for the id."))
    return areas
