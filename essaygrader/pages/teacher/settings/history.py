"""An exam's history, as far as its reader may see it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from essaygrader.accounts.models import User
from essaygrader.exams.models import Essay, Exam
from essaygrader.history.models import Action, Event
from essaygrader.marking.sightings import note_seen
from essaygrader.marking.visible import load_outcomes, sees_marks_of_deleted_essays
from essaygrader.pages.downloads import table_download
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.fields import StudentField
from essaygrader.pages.teacher.settings.event_wording import Change, changes
from essaygrader.results.exports.tables import Table

ABOUT_A_STUDENT = [Action.STUDENT_CHANGED, Action.DISCLOSED]
WITHOUT_MARKS = {Action.ESSAY_CORRECTED, Action.ESSAY_DELETED, Action.DEDUCTED}


class FilterForm(forms.Form):
    action = forms.ChoiceField(
        label=_("Kind of change"), choices=[("", _("All changes")), *Action.choices], required=False
    )
    q = forms.CharField(label=_("Words in the subject"), required=False, max_length=100)
    essay = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, exam: Exam, data: QueryDict) -> None:
        super().__init__(data)
        self.exam, self.all_events = exam, Event.objects.filter(exam_id=exam.pk)
        names = defaultdict(list)  # As the history has them, whatever people have called themselves since.
        for actor, name in self.all_events.order_by("actor_name").values_list("actor", "actor_name").distinct():
            names[actor].append(name)
        people = [("", gettext("Anyone")), *((actor, " / ".join(each)) for actor, each in names.items())]
        self.fields["person"] = forms.ChoiceField(label=_("Done by"), choices=people, required=False)
        self.fields["student"] = StudentField(exam, required=False)
        self.order_fields(["action", "person", "student"])

    @property
    def events(self) -> QuerySet[Event]:
        """A mistyped id finds nothing, as everything would pass for that student's. Other nonsense is ignored."""
        if self.has_error("student"):
            return self.all_events.none()
        lookups = {"action": "action", "q": "subject__icontains", "essay": "essay_id", "person": "actor"}
        events = self.all_events.filter(
            **{key: value for name, key in lookups.items() if (value := self.cleaned_data.get(name))}
        )
        if student := self.cleaned_data["student"]:
            existing = Essay.objects.filter(prompt__exam=self.exam)
            deleted = Q(essay_id__isnull=False, subject__endswith=f" {student.code}") & ~Q(
                essay_id__in=existing.values("pk")
            )
            named = Q(action__in=ABOUT_A_STUDENT, subject=student.code) | Q(after__sheet__student=student.pk)
            events = events.filter(Q(essay_id__in=student.essays.values("pk")) | deleted | named)
        return events


@require_safe
def history(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    form = FilterForm(exam, request.GET)
    page = Paginator(form.events.select_related("actor"), 50).get_page(request.GET.get("page"))
    rows = _rows(exam, request.user, list(page), [event.essay_id for event in page if event.essay_id])
    context = {"exam": exam, "form": form, "page": page, "rows": list(rows), "is_filtered": form.has_changed()}
    return render(request, "teacher/settings/history.html", context)


@require_safe
def download(request: Request, exam_id: int, extension: str) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    events = FilterForm(exam, request.GET).events.order_by("pk")
    return table_download(request, exam, gettext("History"), extension, _table(exam, request.user, events))


def _table(exam: Exam, viewer: User, events: QuerySet[Event]) -> Table:
    """Oldest first, with a row for each thing that an entry changed."""
    headings = (
        _("Entry"),
        _("When"),
        _("Done by"),
        _("Kind of change"),
        _("Subject"),
        _("Item"),
        _("Before"),
        _("After"),
    )
    yield [str(heading) for heading in headings]
    ids = {pk for pk in events.values_list("essay_id", flat=True) if pk}
    hidden, zone = [Change(gettext("Hidden until you mark it"), "", "")], timezone.get_current_timezone()
    for event, _has_essay, found in _rows(exam, viewer, events.select_related("actor").iterator(), list(ids)):
        start = event.pk, f"{event.at.astimezone(zone):%Y-%m-%d %H:%M:%S}", event.actor_name, event.get_action_display()
        for label, before, after, lead, tail in hidden if found is None else found or [Change("", "", "")]:
            yield (*start, event.subject, label, lead + before + tail, lead + after + tail)


def _rows(
    exam: Exam, viewer: User, events: Iterable[Event], essay_ids: Sequence[int]
) -> Iterator[tuple[Event, bool, list[Change] | None]]:
    """Each event, whether its essay still exists, and its changes unless they are hidden from the viewer."""
    existing, hidden = _essays(exam, viewer, essay_ids)
    for event in events:
        is_hidden = event.essay_id in hidden and event.action not in WITHOUT_MARKS
        # That a score fell off a shorter scale would tell what it was.
        if not (is_hidden and event.action == Action.MARKS_REFITTED):
            yield event, event.essay_id in existing, None if is_hidden else changes(event)


def _essays(exam: Exam, viewer: User, ids: Sequence[int]) -> tuple[set[int], set[int]]:
    """Those that still exist, and those whose marks the viewer may not see."""
    outcomes = load_outcomes(exam.prompts.all(), viewer, only=ids)
    note_seen(viewer, outcomes)
    existing = {each.essay_id for each in outcomes}
    hidden = {each.essay_id for each in outcomes if each.is_hidden}
    if not sees_marks_of_deleted_essays(viewer, exam):
        hidden |= set(ids) - existing
    return existing, hidden
