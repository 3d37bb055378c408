"""A form that is sent twice acts once, with no work by its view.

`{% csrf_token %}` gives each copy of a form a ticket. The first request to bring a ticket with given contents is
handled. If that ends in a redirect, any other such request is only sent to the same place. A form that is shown
again, with an error or a question, has changed nothing and is forgotten.
"""

import hashlib
import json
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db import DatabaseError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from essaygrader.pages.models import Submission

KEPT_FOR = timedelta(days=1)
PATIENCE_SECONDS = 20
STARTED_AT = timezone.now()
"""A form that is unfinished from before this went down with the last server, so its next copy is handled."""


class ActOnce(MiddlewareMixin):
    def process_view(self, request: Any, *details: Any) -> HttpResponse | None:
        if "ticket" not in request.POST or request.htmx:
            return None
        request.sent_form = request.POST
        digest, deadline = _digest(request), time.monotonic() + PATIENCE_SECONDS
        Submission.objects.filter(Q(at__lt=timezone.now() - KEPT_FOR) | Q(at__lt=STARTED_AT, led_to="")).delete()
        while time.monotonic() < deadline:
            submission, is_first = Submission.objects.get_or_create(digest=digest)
            if is_first:
                request.submission, request.session_before = submission, request.session.session_key
                return None
            if submission.led_to:
                messages.info(request, _("That form arrived twice. It was carried out only once."))
                return HttpResponseRedirect(submission.led_to)
            time.sleep(0.1)
        return render(request, "already_sent.html", status=409)

    def process_response(self, request: Any, response: HttpResponse) -> HttpResponse:
        if not hasattr(request, "submission"):
            return response
        # A browser drops the first answer to a double click, so a login or a language must be given again.
        sets_cookie = response.cookies or request.session.session_key != request.session_before
        submission = Submission.objects.filter(pk=request.submission.pk)
        with suppress(DatabaseError):  # The view's own answer matters more.
            if isinstance(response, HttpResponseRedirect) and not sets_cookie:
                submission.update(led_to=response.url)
            else:
                submission.delete()
        return response


def _digest(request: HttpRequest) -> str:
    """Keyed, because a form may hold a password."""
    fields = [each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken"]
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.append((name, upload.name, hashlib.sha256(upload.read()).hexdigest()))
            upload.seek(0)
    sent = json.dumps([request.user.pk, request.get_full_path(), fields, files])
    return salted_hmac(__name__, sent, algorithm="sha256").hexdigest()
