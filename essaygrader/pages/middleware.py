from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.views.defaults import page_not_found

from essaygrader.errors import GoneError
from essaygrader.exams.locking import ExamLockedError

View = Callable[[HttpRequest], HttpResponse]


def private_pages(get_response: View) -> View:
    """Keep essays and marks out of the browser's cache, as school computers are shared."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        add_never_cache_headers(response)
        return response

    return middleware


class DomainErrors(MiddlewareMixin):
    """Turns the refusals that any change can meet into pages."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, ExamLockedError):
            return render(request, "locked.html", {"exam": exception.exam}, status=423)
        if isinstance(exception, GoneError):
            return page_not_found(request, exception)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """A form's own address, opened from the address bar, would otherwise be a blank page."""
        if response.status_code == 405 and request.method == "GET":
            response.content = render_to_string("404.html", request=request)
        return response
