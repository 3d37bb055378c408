"""Making essays of the papers that the teacher has confirmed, and taking one back."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import F, Q
from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.errors import still_there
from essaygrader.exams.essays import delete_essay, enrol, essay_event, write_essays
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Prompt, Student
from essaygrader.exams.signals import prompt_changed
from essaygrader.history.models import Action
from essaygrader.intake.scans.models import Area, Cut, Page, Stack
from essaygrader.intake.scans.owners import Claim, Owners
from essaygrader.intake.scans.sorting import papers_of
from essaygrader.intake.scans.work import request_work


class Answer(NamedTuple):
    """What the teacher said of one paper."""

    code: str
    consent: str = ""


class Imported(NamedTuple):
    papers: int
    refused: list[Claim]
    outdated: int
    """Papers that were imported, or whose pages changed, since the teacher saw them."""


def import_papers(stack: Stack, answers: Mapping[str, Answer], actor: User) -> Imported:
    """`answers` is by the papers' keys."""
    with changing(stack.exam_id) as exam:
        stack = still_there(Stack.objects.select_related("exam"), pk=stack.pk)
        owners = Owners(stack)
        papers = [paper for paper in papers_of(stack) if paper.key in answers and paper.is_fitted]
        claims = [owners.typed(paper, answers[paper.key].code) for paper in papers]
        times = Counter(claim.code for claim in claims)
        accepted: list[Claim] = []
        refused: list[Claim] = []
        for claim in claims:
            if not claim.code:
                continue
            if times[claim.code] > 1:
                claim.doubt = _("The same id was entered for another paper.")
            has_consent = not claim.objections or answers[claim.paper.key].consent == claim.consent
            (accepted if has_consent and not claim.doubt else refused).append(claim)

        students = enrol(exam, {claim.code: "" for claim in accepted})
        _attach(stack, {students[claim.code]: claim for claim in accepted}, actor)
        request_work(exam.pk)
    return Imported(len(accepted), refused, len(answers) - len(papers))


def _attach(stack: Stack, claims: Mapping[Student, Claim], actor: User) -> None:
    areas_of: dict[Prompt, list[Area]] = defaultdict(list)
    for area in stack.areas.select_related("prompt__exam"):
        if area.prompt:
            areas_of[area.prompt].append(area)
    for prompt, areas in areas_of.items():
        sides = {area.side for area in areas}
        writers = [student for student, claim in claims.items() if sides & claim.paper.scanned.keys()]
        theirs = prompt.essays.filter(student__in=writers)
        replaced = list(theirs.filter(cuts__isnull=False).distinct().select_related("student"))
        old_pages = list(Page.objects.filter(cuts__essay__in=replaced).values_list("pk", flat=True))
        for essay in replaced:
            _detach(essay, actor, keeps_checked_text=False)
        Page.objects.filter(pk__in=old_pages, cuts=None).update(paper=None, is_left_out=True, fits=None)

        # An essay that was typed in keeps its text.
        typed = set(theirs.filter(characters__gt=0).values_list("student", flat=True))
        write_essays(prompt, {student: None for student in writers if student.pk not in typed}, actor)
        essays = dict(theirs.values_list("student", "pk"))
        Cut.objects.bulk_create(
            Cut(essay_id=essays[student.pk], page=page, area=area, stored_lines=[] if student.pk in typed else None)
            for student in writers
            for area in areas
            if (page := claims[student].paper.scanned.get(area.side))
        )
        if writers:
            prompt_changed.send(Prompt, prompt=prompt, essays=True)
    pages = []
    for claim in claims.values():
        for page in claim.paper.pages:
            page.paper = claim.paper.pages[0].pk
            pages.append(page)
    Page.objects.bulk_update(pages, ["paper"], batch_size=200)


def _detach(essay: Essay, actor: User, keeps_checked_text: bool) -> None:
    """Whoever marked it saw another picture, so their marks come up for review as after a correction."""
    pages = Page.objects.filter(cuts__essay=essay).distinct().select_related("stack")
    was = " ".join(f"{page.stack.title} #{page.number}" for page in pages)
    essay.cuts.all().delete()
    essay_event(essay, actor, Action.ESSAY_CORRECTED, before=was).save()
    if not (keeps_checked_text and essay.has_checked_text):
        write_essays(essay.prompt, {essay.student: None}, actor)
    Essay.objects.filter(pk=essay.pk, revision=essay.revision).update(revision=F("revision") + 1)


def take_back(stack: Stack, paper: int, actor: User) -> list[Essay]:
    """Return an imported paper's pages to the row. It gives the essays that stay, because of the work done on them."""
    with changing(stack.exam_id):
        pages = stack.pages.filter(paper=paper)
        essays = Essay.objects.filter(pk__in=Cut.objects.filter(page__in=pages).values("essay"))
        has_work = Q(assignments__draft__isnull=False)
        for relation in ("mark_revisions", "decision", "deduction", "anchors"):
            has_work |= Q(**{f"{relation}__isnull": False})
        worked_on = set(essays.filter(has_work).values_list("pk", flat=True))
        kept = []
        for essay in essays.select_related("prompt__exam", "student"):
            if essay.pk in worked_on or essay.has_checked_text:
                _detach(essay, actor, keeps_checked_text=True)
                prompt_changed.send(Prompt, prompt=essay.prompt)
                kept.append(essay)
            else:
                delete_essay(essay, actor)
        _return_to_the_front(stack, list(pages))
        request_work(stack.exam_id)
    return kept


def _return_to_the_front(stack: Stack, pages: list[Page]) -> None:
    """As a whole paper, so that the rest of the row is dealt as before."""
    if pages:
        stack.pages.update(position=F("position") + stack.sides)
        for position in range(stack.sides):
            page = pages[position] if position < len(pages) else Page(stack=stack)
            page.position, page.paper, page.fits = position, None, None
            page.save()
