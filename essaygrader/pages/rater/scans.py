from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from essaygrader.handwriting.imaging import to_jpeg
from essaygrader.intake.scans.images import answer_image
from essaygrader.pages.lookups import readers_cut
from essaygrader.pages.request import Request


@require_safe
def answer(request: Request, cut_token: UUID) -> HttpResponse:
    """Cut and encoded afresh, so that nothing else of the page is in the file."""
    return HttpResponse(to_jpeg(answer_image(readers_cut(request, cut_token))), "image/jpeg")
