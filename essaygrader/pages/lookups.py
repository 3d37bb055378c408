"""Fetch something on a user's behalf. Whoever the policy refuses gets a 404, and so cannot tell that it exists."""

from collections.abc import Callable
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from essaygrader.exams.models import Essay, Exam, Prompt, Reference, Student
from essaygrader.intake.scans.models import Cut, Page, Stack
from essaygrader.marking.models import Assignment
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.policy import Right, Viewer, assignments_of, exams_where, may, viewers_of
from essaygrader.marking.visible import essays_where, essays_with_visible_marks
from essaygrader.pages.request import Request


def exam_for(request: Request, right: Right, exam_id: int) -> Exam:
    return get_object_or_404(exams_where(request.user, right), pk=exam_id)


def _prompt_for(request: Request, prompt_id: int, *rights: Right) -> Prompt:
    prompts = Prompt.objects.select_related("exam")
    return get_object_or_404(prompts, pk=prompt_id, exam__in=exams_where(request.user, *rights))


def teachers_exam(request: Request, exam_id: int) -> Exam:
    return exam_for(request, Right.TEACH, exam_id)


def teachers_reference(request: Request, reference_id: int) -> Reference:
    return get_object_or_404(Reference, pk=reference_id, exam__in=exams_where(request.user, Right.TEACH))


def teachers_prompt(request: Request, prompt_id: int) -> Prompt:
    return _prompt_for(request, prompt_id, Right.TEACH)


def teachers_class(request: Request, exam_id: int) -> Exam:
    return get_object_or_404(_classes(request), pk=exam_id)


def teachers_week(request: Request, prompt_id: int) -> Prompt:
    return get_object_or_404(Prompt.objects.select_related("exam"), pk=prompt_id, exam__in=_classes(request))


def teachers_student(request: Request, student_id: int) -> Student:
    return get_object_or_404(Student, pk=student_id, exam__in=_classes(request))


def _classes(request: Request) -> QuerySet[Exam]:
    return exams_where(request.user, Right.TEACH).filter(mode=Exam.Mode.WEEKLY)


def teachers_essay(request: Request, essay_id: int) -> Essay:
    essays = Essay.objects.select_related("prompt__exam", "prompt__reference", "student")
    return get_object_or_404(essays, pk=essay_id, prompt__exam__in=exams_where(request.user, Right.TEACH))


def papers_exam(request: Request, exam_id: int) -> Exam:
    """For a page that shows papers and no score, and so is open to assistants too."""
    return exam_for(request, Right.HANDLE_PAPERS, exam_id)


def papers_prompt(request: Request, prompt_id: int) -> Prompt:
    return _prompt_for(request, prompt_id, Right.HANDLE_PAPERS)


def papers_essay(request: Request, essay_id: int) -> Essay:
    essays = Essay.objects.select_related("prompt__exam", "student")
    return get_object_or_404(essays, pk=essay_id, prompt__exam__in=exams_where(request.user, Right.HANDLE_PAPERS))


def papers_stack(request: Request, stack_id: UUID) -> Stack:
    exams = exams_where(request.user, Right.HANDLE_PAPERS)
    return get_object_or_404(Stack.objects.select_related("exam"), pk=stack_id, exam__in=exams)


def papers_page(request: Request, page_id: int) -> Page:
    """A whole page shows the student's name, so no rater is given one."""
    exams = exams_where(request.user, Right.HANDLE_PAPERS)
    return get_object_or_404(Page.objects.select_related("stack"), pk=page_id, stack__exam__in=exams)


def rights_in(request: Request, exam: Exam) -> frozenset[Right]:
    """For showing only the links that work. It is looked up once a request."""
    known = vars(request).setdefault("rights", {})
    if exam.pk not in known:
        viewer = viewers_of(request.user, [exam.pk]).get(exam.pk)
        known[exam.pk] = viewer.rights if viewer else frozenset()
    return known[exam.pk]


def unhidden_essay(request: Request, essay_id: int) -> Essay:
    """A teacher who has yet to mark an essay has no say in its other marks."""
    essay = teachers_essay(request, essay_id)
    if not essays_with_visible_marks([essay.prompt], request.user, only=[essay.pk]):
        raise Http404
    return essay


def raters_prompt(request: Request, prompt_id: int) -> Prompt:
    """A teacher who does not mark is let in too, to be told how to start."""
    return _prompt_for(request, prompt_id, Right.MARK, Right.TEACH)


def raters_assignment(request: Request, token: UUID) -> Assignment:
    theirs = assignments_of(request.user).select_related("essay__prompt__exam", "essay__student")
    return get_object_or_404(theirs, token=token)


def raters_seat(request: Request, token: UUID) -> Assignment:
    """With only what says where it is. A save reads the rest once it holds the exam."""
    theirs = assignments_of(request.user).select_related("essay__prompt")
    return get_object_or_404(theirs.only("token", "rater", "scores", "essay__prompt__exam"), token=token)


def third_readers_essay(request: Request, token: UUID) -> Essay:
    """By the token of one of its seats, as its id would give away the order of the students."""
    essays = Essay.objects.filter(prompt__exam__in=exams_where(request.user, Right.SETTLE_DISPUTES))
    return get_object_or_404(essays.select_related("prompt__exam", "student"), assignments__token=token)


def readers_cut(request: Request, token: UUID) -> Cut:
    """For whoever is shown the essay's text."""
    cut = get_object_or_404(Cut.objects.select_related("essay__prompt__exam", "page", "area"), token=token)
    user, essay = request.user, cut.essay

    def holds(predicate: Callable[[Viewer, Outcome], bool]) -> bool:
        return bool(essays_where(predicate, [essay.prompt], user, only=[essay.pk]))

    if (
        assignments_of(user).filter(essay=essay).exists()
        or may(user, Right.HANDLE_PAPERS, essay.prompt.exam)
        or holds(Viewer.sees_comments)
        or (essay.anchors.exists() and holds(Viewer.sees_as_anchor))
    ):
        return cut
    raise Http404
