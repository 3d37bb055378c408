from collections import defaultdict
from itertools import groupby
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from essaygrader.exams.models import Essay
from essaygrader.handwriting import imaging
from essaygrader.intake.scans import sorting
from essaygrader.intake.scans.images import area_image, page_image
from essaygrader.intake.scans.importing import take_back
from essaygrader.intake.scans.models import Area, Cut
from essaygrader.intake.scans.work import progress_of
from essaygrader.intake.selects import listed
from essaygrader.intake.typing_in import ClashError
from essaygrader.pages.lookups import papers_page, papers_stack
from essaygrader.pages.request import Request

PAGES_SHOWN = 24
THUMBNAIL = 520


def number_in(query: QueryDict, name: str, default: int) -> int:
    value = query.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 16 else default


def pages(request: Request, stack_id: UUID) -> HttpResponse:
    """`?at=` opens the list where that page is."""
    stack = papers_stack(request, stack_id)
    if request.method == "POST":
        count = sorting.leave_out_blanks(stack)
        messages.success(request, _("Blank pages left out: %(count)s.") % {"count": count})
        return redirect("teacher:scan_pages", stack.pk)
    papers, at = sorting.papers_of(stack), number_in(request.GET, "at", 0)
    paginator = Paginator(papers, max(1, PAGES_SHOWN // max(1, stack.sides)))
    place = next((n for n, paper in enumerate(papers) if any(page.pk == at for page in paper.pages)), 0)
    context = {
        "exam": stack.exam,
        "stack": stack,
        "progress": progress_of(stack),
        "page": paginator.get_page(request.GET.get("page", place // paginator.per_page + 1)),
        "first_faulty": next((paper for paper in papers if paper.faults), None),
        "blanks": sum(page.looks_blank for paper in papers for page in paper.pages),
        "left_out": stack.pages.filter(is_left_out=True).order_by("looks_blank", "number")[:100],
    }
    return render(request, "teacher/papers/scans/pages.html", context)


@require_POST
def change(request: Request, page_id: int) -> HttpResponse:
    page = papers_page(request, page_id)
    try:
        match "turn" if "turn" in request.POST else request.POST.get("do"):
            case "turn":
                sorting.turn_page(page, number_in(request.POST, "turn", 0))
            case "leave_out":
                sorting.leave_out(page)
            case "put_back":
                sorting.put_back(page)
            case "missing_before" | "missing_after" as where:
                sorting.note_missing(page, is_after=where == "missing_after")
            case "swap":
                sorting.swap(page, number_in(request.POST, "number", 0))
    except ClashError as error:
        messages.error(request, str(error))
    query, paper = {"page": number_in(request.POST, "page", 1)}, number_in(request.POST, "paper", 0)
    return redirect(reverse("teacher:scan_pages", args=[page.stack_id], query=query, fragment=f"paper-{paper}"))


def imported(request: Request, stack_id: UUID) -> HttpResponse:
    """`?paper=` shows only that one."""
    stack = papers_stack(request, stack_id)
    if request.method == "POST":
        if kept := take_back(stack, number_in(request.POST, "paper", 0), request.user):
            said = _(
                "These essays stay, without their pictures, because they have marks or a checked text: %(essays)s."
            )
            messages.warning(request, said % {"essays": listed(kept)})
        return redirect("teacher:stack", stack.pk)
    done = stack.pages.exclude(paper=None).defer("fits").order_by("paper", "position")
    if only := number_in(request.GET, "paper", 0):
        done = done.filter(paper=only)
    papers = [list(group) for _paper, group in groupby(done, key=lambda page: page.paper)]
    page = Paginator(papers, max(1, PAGES_SHOWN // max(1, stack.sides))).get_page(request.GET.get("page"))
    essays: dict[int | None, dict[int, Essay]] = defaultdict(dict)
    cuts = Cut.objects.filter(page__paper__in=[paper[0].paper for paper in page])
    for cut in cuts.select_related("page", "essay__student", "essay__prompt__exam"):
        essays[cut.page.paper][cut.essay_id] = cut.essay
    rows = [(paper, list(essays[paper[0].paper].values())) for paper in page]
    context = {"exam": stack.exam, "stack": stack, "page": page, "rows": rows}
    return render(request, "teacher/papers/scans/imported.html", context)


@require_safe
def picture(request: Request, page_id: int) -> HttpResponse:
    """The whole page, or it `?small`, or only the id that it would have as `?id_of=` a side."""
    page = papers_page(request, page_id)
    if page.is_missing:
        raise Http404
    id_areas = page.stack.areas.filter(kind=Area.Kind.ID, side=min(number_in(request.GET, "id_of", 0), 99))
    if "id_of" in request.GET and (area := id_areas.first()):
        image = area_image(page, area)
    else:
        image = page_image(page.pk, number_in(request.GET, "turn", page.turn) % 4)
    if "small" in request.GET:
        image = imaging.scaled(image, min(1, THUMBNAIL / max(image.shape)))
    return HttpResponse(imaging.to_jpeg(image), "image/jpeg")
