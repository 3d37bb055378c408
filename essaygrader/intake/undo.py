"""Taking back the last import of essays or of a roster, for as long as nobody has built on it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db.models import F, Max, Q, QuerySet
from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.exams.authoring import delete_prompt
from essaygrader.exams.essays import forget_if_unused, save_essays
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Exam, Prompt, Student
from essaygrader.exams.signals import prompt_changed
from essaygrader.history.models import Action, Event
from essaygrader.intake.models import Heading, LastImport, Upload
from essaygrader.intake.selects import listed
from essaygrader.marking.models import Assignment, Decision
from essaygrader.term.models import HandIn


class CannotUndoError(Exception):
    """The message is for the teacher."""


class Snapshot(NamedTuple):
    students: dict[int, list[Any]]
    """Each one's id, name, whether they are on the roster, and its further columns."""
    essays: dict[int, list[Any]]
    """Each one's prompt, student and revision, and whether its text is checked."""
    prompts: set[int]
    headings: list[tuple[int, str]]
    last_event: int

    @classmethod
    def of(cls, exam: Exam) -> "Snapshot":
        return cls(
            {pk: rest for pk, *rest in exam.students.values_list("pk", "code", "name", "on_roster", "details")},
            _states(exam.pk),
            set(exam.prompts.values_list("pk", flat=True)),
            list(Heading.objects.filter(prompt__exam=exam).values_list("prompt", "wording")),
            Event.objects.filter(exam_id=exam.pk).aggregate(last=Max("pk", default=0))["last"],
        )


def _states(exam_id: int) -> dict[int, list[Any]]:
    is_checked = Q(characters__isnull=False, is_unchecked=False)
    essays = Essay.objects.filter(prompt__exam=exam_id).annotate(is_checked=is_checked)
    return {pk: rest for pk, *rest in essays.values_list("pk", "prompt", "student", "revision", "is_checked")}


@contextmanager
def undoable(exam: Exam, upload: Upload) -> Iterator[None]:
    """Keep what the import inside it changes. One that changes nothing leaves the one before it undoable."""
    before = Snapshot.of(exam)
    yield
    after = Snapshot.of(exam)
    students, essays = _differences(before.students, after.students), _differences(before.essays, after.essays)
    if students or essays or before.prompts != after.prompts:
        LastImport.objects.filter(exam=exam).delete()
        LastImport.objects.create(
            exam=exam,
            file_name=upload.title,
            students=students,
            essays=essays,
            prompts=list(exam.prompts.exclude(pk__in=before.prompts).values()),
            headings=before.headings,
            id_name=exam.id_name,
            last_event_before=before.last_event,
        )


def _differences(before: dict[int, Any], after: dict[int, Any]) -> list[tuple[int, Any, Any]]:
    return [(pk, before.get(pk), after.get(pk)) for pk in before | after if before.get(pk) != after.get(pk)]


def figures(last: LastImport) -> dict[str, int]:
    """What undoing it would do."""
    counts = {
        _("Essays to remove"): sum(not before for _pk, before, _after in last.essays),
        _("Essays to restore"): sum(bool(before) for _pk, before, _after in last.essays),
        _("Students to remove"): sum(not before for _pk, before, _after in last.students),
        _("Students to restore"): sum(bool(before) for _pk, before, _after in last.students),
        _("Prompts to remove"): len(_spare_prompts(last)),
    }
    return {label: count for label, count in counts.items() if count}


def obstacle(last: LastImport) -> str:
    """Why it can no longer be undone. Empty if it can."""
    left = {pk: after for pk, _before, after in last.essays if after}
    added = {pk for pk, before, _after in last.essays if not before}
    essays = Essay.objects.filter(prompt__exam=last.exam_id)
    now = _states(last.exam_id)
    seats = Assignment.objects.filter(essay__prompt__exam=last.exam_id)
    marked = {
        *seats.filter(Q(draft__isnull=False) | Q(essay_revision=F("essay__revision"))).values_list("essay", flat=True),
        *essays.filter(decision__essay_revision=F("revision")).values_list("pk", flat=True),
    }
    in_use = Q(is_model_answer=True)
    for relation in ("mark_revisions", "decision", "deduction", "anchors", "calibration", "confirmed_points"):
        in_use |= Q(**{f"{relation}__isnull": False})
    marked |= added.intersection(essays.filter(in_use).values_list("pk", flat=True))
    if found := sorted(marked & left.keys()):
        return _("It can no longer be undone, because marking has begun: %(essays)s.") % {"essays": _named(found)}
    scanned = added.intersection(essays.filter(cuts__isnull=False).values_list("pk", flat=True))
    if found := [pk for pk, after in left.items() if now.get(pk, after) != after or pk in scanned]:
        return _("It can no longer be undone, because essays were edited since: %(essays)s.") % {
            "essays": _named(found)
        }
    return ""


def _named(essay_ids: list[int]) -> str:
    return listed(list(Essay.objects.filter(pk__in=essay_ids[:10]).select_related("prompt", "student")))


def undo_import(exam: Exam, import_id: str, actor: User) -> None:
    with changing(exam.pk):
        last = LastImport.objects.filter(exam=exam).first()
        if last is None or str(last.pk) != import_id:
            raise CannotUndoError(_("That import has already been undone, or another has followed it."))
        if problem := obstacle(last):
            raise CannotUndoError(problem)
        spare = _spare_prompts(last)
        _restore_essays(last, actor)
        HandIn.objects.filter(essay__prompt__exam=exam, receipt="", noted_at__gte=last.at).delete()
        for prompt in spare:
            delete_prompt(prompt, actor)
        _restore_students(last)
        Exam.objects.filter(pk=exam.pk).update(id_name=last.id_name)
        Heading.objects.filter(prompt__exam=exam).delete()
        prompts = set(exam.prompts.values_list("pk", flat=True))
        Heading.objects.bulk_create(Heading(prompt_id=pk, wording=text) for pk, text in last.headings if pk in prompts)
        Event.objects.create(exam_id=exam.pk, actor=actor, action=Action.IMPORT_UNDONE, subject=last.file_name)
        last.delete()


def _spare_prompts(last: LastImport) -> list[Prompt]:
    """Those that the import created, unless the teacher has since worked on them or added other essays."""
    created = {fields["id"]: fields for fields in last.prompts}
    added = {pk for pk, before, _after in last.essays if not before}
    essays = Essay.objects.filter(prompt__in=created).values_list("pk", "prompt")
    in_use = {prompt_id for pk, prompt_id in essays if pk not in added}
    return [
        prompt
        for prompt in Prompt.objects.filter(pk__in=created.keys() - in_use)
        if all(getattr(prompt, name, was) == was for name, was in created[prompt.pk].items() if name != "number")
    ]


def _restore_essays(last: LastImport, actor: User) -> None:
    corrections = Event.objects.filter(exam_id=last.exam_id, action=Action.ESSAY_CORRECTED)
    # The newest comes first, so each essay is left with the text that it had before the import.
    earlier: dict[Any, Any] = dict(corrections.filter(pk__gt=last.last_event_before).values_list("essay_id", "before"))
    students = Student.objects.filter(exam=last.exam_id).in_bulk()
    essays = Essay.objects.filter(prompt__exam=last.exam_id).values_list("prompt", "student", "pk")
    present = {(prompt_id, student_id): pk for prompt_id, student_id, pk in essays}
    added: dict[int, list[int]] = defaultdict(list)
    texts: dict[int, dict[Student, str | None]] = defaultdict(dict)
    corrected = []
    for pk, before, after in last.essays:
        prompt_id, student_id, *_state = before or after
        if not before:
            added[prompt_id].append(pk)
        elif after and present.get((prompt_id, student_id)) == pk:  # Not a later attempt, or one typed in its place.
            texts[prompt_id][students[student_id]] = earlier[pk]
            corrected.append(pk)
        elif not after and (prompt_id, student_id) not in present and student_id in students:
            texts[prompt_id][students[student_id]] = ""  # An import removes only blank papers.
    for prompt in Prompt.objects.filter(pk__in=[*added, *texts]):
        Essay.objects.filter(pk__in=added[prompt.pk]).only("pk").delete()
        save_essays(prompt, texts[prompt.pk], actor)
        prompt_changed.send(Prompt, prompt=prompt)
    # Marks that were given to the restored text are current again: the import and this each added a revision.
    marks: list[QuerySet[Any]] = [Assignment.objects.all(), Decision.objects.all()]
    for rows in marks:
        given = rows.filter(essay__in=corrected, essay_revision__gt=0, essay_revision=F("essay__revision") - 2)
        given.update(essay_revision=F("essay_revision") + 2)


def _restore_students(last: LastImport) -> None:
    """A student whom the teacher has changed since stays as they are now."""
    students = Student.objects.filter(exam=last.exam_id).in_bulk()
    taken = {student.code for student in students.values()}
    restored, added = [], []
    for pk, before, after in last.students:
        now = students.get(pk)
        if (now and [now.code, now.name, now.on_roster, now.details]) != after:
            continue
        code, name, on_roster, details = before or (*after[:2], False, {})
        if not before:
            added.append(pk)
        if (now and now.code == code) or code not in taken:
            restored.append(
                Student(pk=pk, exam_id=last.exam_id, code=code, name=name, on_roster=on_roster, details=details)
            )
    fields = ["code", "name", "on_roster", "details"]
    Student.objects.bulk_create(restored, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    forget_if_unused(added)
