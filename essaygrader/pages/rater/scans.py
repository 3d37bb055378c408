from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from essaygrader.intake.scans.images import answer_jpeg
from essaygrader.pages.lookups import readers_cut
from essaygrader.pages.request import Request


@require_safe
def answer(request: Request, cut_token: UUID) -> HttpResponse:
    return HttpResponse(answer_jpeg(readers_cut(request, cut_token)), "image/jpeg")
