from collections import Counter
from uuid import UUID, uuid4

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count, Q
from django.forms import UUIDField
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from essaygrader.exams.locking import changing
from essaygrader.exams.models import Exam
from essaygrader.formats import limits
from essaygrader.formats.archives import File
from essaygrader.formats.errors import FormatError
from essaygrader.intake.scans.drafting import to_proofread
from essaygrader.intake.scans.models import ScanFile
from essaygrader.intake.scans.receiving import Part, delete_stack, receive, receive_whole
from essaygrader.intake.scans.work import progress_of, resume
from essaygrader.pages.body_limits import takes_files
from essaygrader.pages.lookups import papers_exam, papers_stack
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.papers.scans.forms import PartForm


@takes_files
def start(request: Request, exam_id: int) -> HttpResponse:
    """Its script sends the files to `part`. Without the script they come here, if they are small enough."""
    exam, error = papers_exam(request, exam_id), ""
    if request.method == "POST":
        files = [File(file.name or "", file.read()) for file in request.FILES.getlist("files")]
        try:
            stack_id = UUIDField().clean(request.POST.get("stack") if files else None)
            receive_whole(exam, stack_id, files)
        except ValidationError:
            error = _("Choose a file.")
        except FormatError as problem:
            error = problem.render(_)
        else:
            return redirect("teacher:stack", stack_id)
    is_scanned = Q(pages__file__state=ScanFile.State.READ)
    stacks = exam.stacks.order_by("created_at").annotate(
        imported=Count("pages__paper", distinct=True),
        unsorted=Count("pages", filter=is_scanned & Q(pages__paper=None, pages__is_left_out=False)),
    )
    prompts = list(exam.prompts.all())
    waiting = Counter(to_proofread(prompts).values_list("prompt", flat=True))
    context = {
        "exam": exam,
        "error": error,
        "limits": limits,
        "stacks": stacks,
        "stack_id": uuid4(),
        "has_prompts": bool(prompts),
        "has_roster": exam.students.filter(on_roster=True).exists(),
        "to_proofread": [(prompt, waiting[prompt.pk]) for prompt in prompts if waiting[prompt.pk]],
    }
    return render(request, "teacher/papers/scans/start.html", context)


def take_as_scans(request: Request, exam: Exam, files: list[File]) -> HttpResponse:
    """For what was dropped on the page for typed essays."""
    stack_id = uuid4()
    try:
        receive_whole(exam, stack_id, files)
    except FormatError as problem:
        messages.error(request, problem.render(_))
        return redirect("teacher:scans", exam.pk)
    messages.info(request, _("That is a scan, so it was brought here."))
    return redirect("teacher:stack", stack_id)


@takes_files
@require_POST
def part(request: Request, exam_id: int) -> HttpResponse:
    exam = papers_exam(request, exam_id)
    form = PartForm(request.POST, request.FILES)
    if not form.is_valid():
        return JsonResponse({"problem": _("The upload was refused. Reload the page, and try again.")}, status=400)
    sent = form.cleaned_data
    try:
        received = receive(
            exam, sent["stack"], Part(sent["key"], sent["name"], sent["size"], sent["offset"], sent["content"].read())
        )
    except FormatError as error:
        return JsonResponse({"problem": error.render(_)}, status=400)
    return JsonResponse({"received": received})


@require_safe
def progress(request: Request, stack_id: UUID) -> HttpResponse:
    """With `?reload`, the page that asks has nothing typed in it, and is reloaded once there is more to show."""
    stack = papers_stack(request, stack_id)
    found = progress_of(stack)
    if "reload" in request.GET and not found.is_reading:
        return HttpResponseClientRefresh()
    context = {"stack": stack, "exam": stack.exam, "progress": found, "reloads": "reload" in request.GET}
    return render(request, "teacher/papers/scans/_progress.html", context)


@require_POST
def manage(request: Request, stack_id: UUID) -> HttpResponse:
    stack = papers_stack(request, stack_id)
    if "delete" in request.POST:
        if delete_stack(stack):
            messages.success(request, _("The scans were deleted."))
            return redirect("teacher:scans", stack.exam_id)
        messages.error(request, _("Essays are being marked from these scans, so they cannot be deleted."))
    elif "dismiss" in request.POST:
        with changing(stack.exam_id):
            stack.files.filter(state__in=[ScanFile.State.FAILED, ScanFile.State.ARRIVING]).delete()
    else:
        resume(stack.exam_id)
    return redirect("teacher:stack", stack.pk)
