"""The essays that wait for a decision, and the page on which it is made. The machine's score is not shown here."""

from contextlib import nullcontext
from typing import NamedTuple
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from essaygrader.accounts.models import User
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Exam
from essaygrader.marking.anchors import anchors_for
from essaygrader.marking.decisions import decide
from essaygrader.marking.models import Assignment, Decision, label_of
from essaygrader.marking.outcomes import Outcome, Status, apart
from essaygrader.marking.policy import Right, may
from essaygrader.marking.sightings import note_seen
from essaygrader.marking.visible import load_outcomes
from essaygrader.pages.lookups import exam_for, teachers_essay, third_readers_essay
from essaygrader.pages.rater.forms import DecisionForm
from essaygrader.pages.request import Request
from essaygrader.results.figures import figure

KINDS = {
    "disputed": _("Needs a third reading"),
    "corrected": _("Corrected after marking"),
    "held": _("On hold"),
    "decided": _("Decided"),
}


class Case(NamedTuple):
    kind: str
    outcome: Outcome
    token: UUID | None = None
    """What stands for the essay in a third reader's links."""
    held: Assignment | None = None

    @property
    def label(self) -> str:
        return label_of(self.token) if self.token and self.outcome.prompt.exam.blind else self.outcome.code

    @property
    def differences(self) -> list[tuple[str, list[str]]]:
        marks = [mark.scores for mark in self.outcome.marks or self.outcome.trial_marks]
        return [(axis.name, [figure(each[axis.key]) for each in marks]) for axis in apart(self.outcome.prompt, *marks)]


@require_safe
def disputes(request: Request, exam_id: int) -> HttpResponse:
    exam = exam_for(request, Right.SETTLE_DISPUTES, exam_id)
    is_teacher = may(request.user, Right.TEACH, exam)
    rows = _teachers_rows(exam, request.user) if is_teacher else _third_readers_rows(exam, request.user)
    kinds = [kind for kind in KINDS if is_teacher or kind in ("disputed", "decided")]
    has_disputes = exam.is_marked_twice or any(row.kind == "disputed" for row in rows)
    if not has_disputes:
        kinds.remove("disputed")
    only = request.GET.get("only")
    listed = [row for row in rows if row.kind == only or only not in kinds]
    page = Paginator(listed, 60).get_page(request.GET.get("page"))
    note_seen(request.user, [row.outcome for row in page if row.differences])
    prompts = list(exam.prompts.all())
    context = {
        "exam": exam,
        "layout": "teacher/exam_page.html" if is_teacher else "rater/third_readers_page.html",
        "teaches": is_teacher,
        "counts": [(kind, KINDS[kind], sum(row.kind == kind for row in rows)) for kind in kinds],
        "has_disputes": has_disputes,
        "compares_axes": not prompts or any(prompt.rubric_axes for prompt in prompts),
        "compared_on_total": [prompt for prompt in prompts if prompt.scheme],
        "only": only,
        "page": page,
        "sections": [(kind, KINDS[kind], [row for row in page if row.kind == kind]) for kind in kinds],
    }
    return render(request, "rater/disputes.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def as_teacher(request: Request, essay_id: int) -> HttpResponse:
    return _read(request, teachers_essay(request, essay_id), None)


@require_http_methods(["GET", "HEAD", "POST"])
def as_third_reader(request: Request, token: UUID) -> HttpResponse:
    return _read(request, third_readers_essay(request, token), token)


def _read(request: Request, essay: Essay, token: UUID | None) -> HttpResponse:
    # What the form checks must still hold when the decision is stored.
    with changing(essay.prompt.exam_id) if request.method == "POST" else nullcontext():
        return _decide_or_show(request, essay, token)


def _decide_or_show(request: Request, essay: Essay, token: UUID | None) -> HttpResponse:
    essay = get_object_or_404(Essay.objects.select_related("prompt__exam", "student"), pk=essay.pk)
    prompt, exam = essay.prompt, essay.prompt.exam
    [outcome] = load_outcomes([prompt], request.user, only=[essay.pk])
    if token and outcome.status is not Status.DISPUTED and outcome.decider_id != request.user.pk:
        messages.info(request, gettext("That essay does not need a third reading now, so nothing was changed."))
        return redirect("rater:disputes", exam.pk)
    if not outcome.is_markable:
        raise Http404
    decision = Decision.objects.filter(essay=essay).select_related("decider").first()
    form = DecisionForm(outcome, decision, request.POST if request.method == "POST" else None)
    beside_machine = "beside_machine" in request.POST
    if form.is_valid():
        reason, feedback = form.cleaned_data["reason"], form.cleaned_data["feedback"]
        decide(essay, form.scores, reason, request.user, assisted=beside_machine, feedback=feedback)
        messages.success(request, gettext("The final score is decided."))
        if "from_essay" in request.POST:
            return redirect("teacher:essay", essay.pk)
        return redirect("teacher:calibration" if outcome.is_trial else "rater:disputes", exam.pk)
    note_seen(request.user, [outcome])
    marks = outcome.marks or outcome.trial_marks
    context = {
        "exam": exam,
        "prompt": prompt,
        "essay": essay,
        "outcome": outcome,
        "label": label_of(token) if token else "",
        "decision": decision,
        "form": form,
        "beside_machine": beside_machine,
        "was_rater": any(mark.rater_id == request.user.pk for mark in outcome.marks),
        "table": [
            (axis, [figure(axis.written(mark.scores[axis.key])) for mark in marks]) for axis in prompt.listed_axes
        ],
        "marks": marks,
        "apart": [name for name, _scores in Case("", outcome).differences],
        "anchors": anchors_for(request.user, prompt),
    }
    return render(request, "rater/third_reading.html", context)


def _teachers_rows(exam: Exam, teacher: User) -> list[Case]:
    outcomes = load_outcomes(exam.prompts.all(), teacher)
    by_id = {each.essay_id: each for each in outcomes}
    held = Assignment.objects.written().filter(essay__prompt__exam=exam, is_held=True)
    return [
        *(Case("disputed", each) for each in outcomes if each.status is Status.DISPUTED),
        *(Case("corrected", each) for each in outcomes if each.corrected_since_marked),
        *(
            Case("held", by_id[each.essay_id], held=each)
            for each in held.select_related("rater").order_by("essay", "seat")
            if each.essay_id in by_id
        ),
        *(Case("decided", each) for each in outcomes if each.decided),
    ]


def _third_readers_rows(exam: Exam, reader: User) -> list[Case]:
    """In the order of their tokens, as the order of student ids would give the students away."""
    marked = Assignment.objects.filter(essay__prompt__exam=exam).confirmed()
    tokens = dict(marked.order_by("-seat").values_list("essay", "token"))
    rows = [
        Case("disputed" if each.status is Status.DISPUTED else "decided", each, tokens[each.essay_id])
        for each in load_outcomes(exam.prompts.all(), reader)
        if each.essay_id in tokens and (each.status is Status.DISPUTED or each.decider_id == reader.pk)
    ]
    return sorted(rows, key=lambda row: (row.kind != "disputed", row.outcome.prompt.number, row.token))
