"""Giving students their personal links."""

import segno
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST, require_safe

from essaygrader.exams.models import Exam
from essaygrader.pages.downloads import table_download
from essaygrader.pages.lookups import teachers_class, teachers_student
from essaygrader.pages.request import Request, can_give_links, shareable_url
from essaygrader.pages.student.entry import let_in
from essaygrader.results.exports.files import record_export
from essaygrader.results.exports.tables import Table
from essaygrader.term.grades import students_of
from essaygrader.term.links import lend_link, links_of, replace_link
from essaygrader.term.models import Link

SLIPS_AT_ONCE = 80  # Ten sheets of paper. Each QR code takes a few milliseconds.


@require_safe
def links(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_class(request, exam_id)
    context = {"exam": exam, "students": students_of(exam), "can_give_links": can_give_links()}
    return render(request, "teacher/papers/links.html", context)


@require_GET
def slips(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_class(request, exam_id)
    if not can_give_links():
        return redirect("teacher:links", exam.pk)
    wanted = request.GET.get("student")
    chosen = [link for link in links_of(exam) if wanted in (None, str(link.pk))]
    record_export([exam], _("Personal links"), request.user)
    page = Paginator(chosen, SLIPS_AT_ONCE).get_page(request.GET.get("page"))
    rows = [(link.student, url := _url_of(request, link), _qr_code(url)) for link in page]
    return render(request, "teacher/papers/slips.html", {"exam": exam, "page": page, "slips": rows})


@require_GET
def link_table(request: Request, exam_id: int, extension: str) -> HttpResponse:
    exam = teachers_class(request, exam_id)
    if not can_give_links():
        return redirect("teacher:links", exam.pk)
    return table_download(request, exam, _("Personal links"), extension, _table(request, exam))


@require_POST
def replace(request: Request, student_id: int) -> HttpResponse:
    student = teachers_student(request, student_id)
    replace_link(student, request.user)
    messages.success(request, _("%(student)s has a new link. The old one no longer works.") % {"student": student})
    if not can_give_links():
        return redirect("teacher:links", student.exam_id)
    return redirect(reverse("teacher:slips", args=[student.exam_id], query={"student": student.pk}))


@require_POST
def try_link(request: Request, student_id: int) -> HttpResponse:
    return let_in(lend_link(teachers_student(request, student_id), request.user))


def _table(request: Request, exam: Exam) -> Table:
    yield exam.id_heading, _("Name"), _("Link")
    for link in links_of(exam):
        yield link.student.code, link.student.name, _url_of(request, link)


def _url_of(request: Request, link: Link) -> str:
    """A browser never sends what follows the #, so no proxy can log it, and it is in no referrer."""
    return shareable_url(request, reverse("student:enter", fragment=link.token))


def _qr_code(url: str) -> str:
    return segno.make_qr(url, error="m", mask=2).svg_inline(omitsize=True, border=4)
