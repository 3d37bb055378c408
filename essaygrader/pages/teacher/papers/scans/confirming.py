from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from essaygrader.formats import limits
from essaygrader.formats.cleaning import clean_id
from essaygrader.intake.scans.importing import Answer, import_papers
from essaygrader.intake.scans.models import Area, ScanFile, Stack
from essaygrader.intake.scans.owners import Claim, Owners
from essaygrader.intake.scans.sorting import papers_of
from essaygrader.intake.scans.work import progress_of
from essaygrader.pages.lookups import papers_stack
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.papers.scans.sorting import number_in

PAPERS_SHOWN = 60


def confirm(request: Request, stack_id: UUID) -> HttpResponse:
    """`?skip=` passes over that many papers, which the teacher has left for later."""
    stack = papers_stack(request, stack_id)
    refused = _import(request, stack) if request.method == "POST" else []
    if request.method == "POST" and not refused:
        return redirect("teacher:stack", stack.pk)

    areas = list(stack.areas.select_related("prompt__exam"))
    progress, owners, papers = progress_of(stack), Owners(stack), papers_of(stack)
    claims = owners.proposed([paper for paper in papers if paper.is_fitted])
    skip = number_in(request.GET, "skip", 0)
    skip = skip if skip < len(claims) else 0
    context = {
        "exam": stack.exam,
        "stack": stack,
        "progress": progress,
        "limits": limits,
        "broken": stack.files.filter(state__in=[ScanFile.State.FAILED, ScanFile.State.ARRIVING]),
        "has_pages": stack.pages.ready().exists(),
        "answer_areas": [area for area in areas if area.prompt],
        "has_ids": any(area.kind == Area.Kind.ID for area in areas),
        "claims": [] if progress.is_reading and not refused else refused or claims[skip : skip + PAPERS_SHOWN],
        "was_refused": bool(refused),
        "waiting": len(papers),
        "first_faulty": next((paper for paper in papers if paper.faults), None),
        "doubtful": sum(claim.is_doubtful for claim in claims),
        "later": skip + PAPERS_SHOWN if skip + PAPERS_SHOWN < len(claims) else None,
        "imported": stack.pages.exclude(paper=None).values("paper").distinct().count(),
        "awaited": owners.awaited,
    }
    return render(request, "teacher/papers/scans/stack.html", context)


def _import(request: Request, stack: Stack) -> list[Claim]:
    answers = {
        key: Answer(code, request.POST.get(f"consent-{key}", ""))
        for key in request.POST.getlist("paper")
        if (code := clean_id(request.POST.get(f"code-{key}", ""))[: limits.MAX_ID_CHARACTERS])
    }
    done = import_papers(stack, answers, request.user)
    if done.papers:
        said = ngettext("%(count)s paper was imported.", "%(count)s papers were imported.", done.papers)
        messages.success(request, said % {"count": done.papers})
    if done.outdated:
        said = _("Left as they were, because they have been imported or rearranged meanwhile: %(count)s.")
        messages.warning(request, said % {"count": done.outdated})
    if not answers:
        messages.info(request, _("No id was entered, so nothing was imported."))
    return done.refused
