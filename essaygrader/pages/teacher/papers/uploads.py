from typing import Any
from uuid import UUID, uuid4

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from essaygrader.exams.locking import changing, require_unlocked
from essaygrader.exams.models import Exam
from essaygrader.formats import limits
from essaygrader.formats.archives import File
from essaygrader.formats.errors import FormatError, ScanError, gettext_noop
from essaygrader.formats.writing import write_xlsx
from essaygrader.intake.blank_forms import rows_to_fill
from essaygrader.intake.essay_preview import EssayPreview
from essaygrader.intake.models import LastImport, Upload
from essaygrader.intake.preview import Preview
from essaygrader.intake.roster_preview import RosterPreview
from essaygrader.intake.score_preview import ScorePreview
from essaygrader.intake.seating import seat_waiting_essays
from essaygrader.intake.undo import CannotUndoError, figures, obstacle, undo_import
from essaygrader.marking.policy import Right
from essaygrader.pages.body_limits import takes_files
from essaygrader.pages.downloads import download_of
from essaygrader.pages.lookups import papers_exam, rights_in
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.papers.scans.uploads import take_as_scans
from essaygrader.pages.teacher.papers.texts import onward
from essaygrader.pages.teacher.settings.event_wording import text_change
from essaygrader.results.exports.files import CONTENT_TYPES, ExportedFile

PREVIEWS: dict[str, type[Preview]] = {"essays": EssayPreview, "roster": RosterPreview, "scores": ScorePreview}
CHANGES_SHOWN = 200


@takes_files
def start(request: Request, exam_id: int) -> HttpResponse:
    """`?kind=` says what is uploaded, and `?prompt=` which prompt it is probably for."""
    exam = papers_exam(request, exam_id)
    kind, error = _kind(request, exam), ""
    if request.method == "POST":
        upload = Upload(exam=exam, user=request.user, kind=kind)
        try:
            upload.files = _files_in(request)
            PREVIEWS[kind](upload, QueryDict())
        except FormatError as problem:
            if isinstance(problem, ScanError) and kind == Upload.Kind.ESSAYS:
                return take_as_scans(request, exam, upload.files)
            error = problem.render(_)
        else:
            with changing(exam.pk):
                upload.save(force_insert=True)
            query = {"prompt": request.GET["prompt"]} if "prompt" in request.GET else None
            return redirect(reverse("teacher:preview", args=[exam.pk, upload.pk], query=query))
    context = {"exam": exam, "kind": kind, "kinds": _kinds(request, exam).items(), "error": error, "limits": limits}
    context["stack_id"] = uuid4()  # For a scan that is too large for this page.
    context["last_import"] = LastImport.objects.filter(exam=exam).only("file_name", "at").first()
    if kind == Upload.Kind.ROSTER:
        context["roster"] = exam.students.filter(on_roster=True).aggregate(
            size=Count("pk", distinct=True), absent=Count("pk", filter=Q(essays=None))
        )
    return render(request, "teacher/papers/start.html", context)


def preview(request: Request, exam_id: int, upload_id: UUID) -> HttpResponse:
    exam = papers_exam(request, exam_id)
    waiting = Upload.objects.waiting().filter(
        pk=upload_id, exam=exam, user=request.user, kind__in=_kinds(request, exam)
    )
    upload = waiting.first()
    if upload is None:
        messages.info(request, _("That upload has already been imported, cancelled or has expired."))
        return _back_to_start(request, exam, Upload.Kind.ESSAYS)
    if "cancel" in request.POST:
        upload.delete()
        return _back_to_start(request, exam, upload.kind)
    require_unlocked(exam)
    try:
        shown = PREVIEWS[upload.kind](upload, request.POST or request.GET)
    except FormatError as problem:
        messages.error(request, problem.render(_))
        return _back_to_start(request, exam, upload.kind)

    if "import" in request.POST:
        with changing(exam.pk) as exam:
            if not waiting.exists():  # A double click: the first request has imported it meanwhile.
                return onward(request, exam, "teacher:exam", exam.pk)
            shown.compare(exam)
            if shown.is_confirmed:
                messages.success(request, shown.store(exam, request.user))
                upload.delete()
        if shown.is_confirmed:
            seat_waiting_essays(exam.pk)
            return _after_import(request, exam, shown)
    else:
        shown.compare(exam)
    context = {"exam": exam, "preview": shown, "was_refused": "import" in request.POST}
    if isinstance(shown, EssayPreview):
        context["changes"] = [text_change(str(each), each.old, each.new) for each in shown.changed[:CHANGES_SHOWN]]
    return render(request, f"teacher/papers/preview_{upload.kind}.html", context)


def undo(request: Request, exam_id: int) -> HttpResponse:
    exam = papers_exam(request, exam_id)
    require_unlocked(exam)
    if request.method == "POST":
        try:
            undo_import(exam, request.POST.get("import", ""), request.user)
        except CannotUndoError as error:
            messages.warning(request, str(error))
        else:
            messages.success(request, _("The import was undone."))
        return redirect("teacher:upload", exam.pk)
    context: dict[str, object] = {"exam": exam}
    if last := LastImport.objects.filter(exam=exam).first():
        context |= {"last_import": last, "figures": figures(last), "obstacle": obstacle(last)}
    return render(request, "teacher/papers/undo.html", context)


def template(request: Request, exam_id: int) -> HttpResponse:
    exam = papers_exam(request, exam_id)
    kind = _kind(request, exam)
    workbook = write_xlsx({str(kind.label): rows_to_fill(exam, kind)})
    return download_of(ExportedFile(f"{kind.label}.xlsx", CONTENT_TYPES["xlsx"], workbook))


def _back_to_start(request: Request, exam: Exam, kind: str) -> HttpResponse:
    url = reverse("teacher:upload", args=[exam.pk], query={"kind": kind})
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def _kinds(request: Request, exam: Exam) -> dict[str, Any]:
    """Scores are entered in other people's names, which only a teacher may do."""
    teaches = Right.TEACH in rights_in(request, exam)
    return {kind: label for kind, label in Upload.Kind.choices if teaches or kind != Upload.Kind.SCORES}


def _kind(request: Request, exam: Exam) -> Upload.Kind:
    return Upload.Kind(kind) if (kind := request.GET.get("kind", "")) in _kinds(request, exam) else Upload.Kind.ESSAYS


def _files_in(request: Request) -> list[File]:
    sent = request.FILES.getlist("files")
    limits.check_upload_size(sum(file.size or 0 for file in sent))
    files = [File(file.name or "", file.read()) for file in sent]
    if (pasted := request.POST.get("pasted", "")).strip():
        files.append(File(_("Pasted cells") + ".tsv", pasted.encode()))
    if not files:
        raise FormatError(gettext_noop("Choose a file, or paste some cells."))
    return files


def _after_import(request: Request, exam: Exam, shown: Preview) -> HttpResponse:
    if Right.TEACH not in rights_in(request, exam):
        return redirect("teacher:texts", exam.pk)
    if isinstance(shown, ScorePreview):
        return redirect("teacher:gradebook", exam.pk)
    if not isinstance(shown, EssayPreview):
        return redirect("teacher:exam", exam.pk)
    if shown.changed_and_marked:
        notice = _("Some of the corrected essays were already marked. Their marks are kept.")
        link = reverse("rater:disputes", args=[exam.pk], query={"only": "corrected"})
        messages.warning(request, format_html('{} <a href="{}">{}</a>', notice, link, _("Review them")))
    [first, *others] = [destination.prompt for destination in shown.used if destination.prompt]
    return redirect("teacher:exam", exam.pk) if others else redirect("teacher:essays", first.pk)
