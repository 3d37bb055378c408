"""Storing students and what they wrote."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from essaygrader.accounts.models import User
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Essay, Exam, Prompt, Student
from essaygrader.exams.signals import outdate, prompt_changed
from essaygrader.exams.words import id_name_in
from essaygrader.history.models import Action, Event
from scoring.text import count_characters


class Saved(NamedTuple):
    added: list[Essay]
    corrected: list[Essay]


def essay_length(text: str) -> int:
    return count_characters(text) if text.strip() else 0


def enrol(exam: Exam, names: Mapping[str, str], *, on_roster: bool = False) -> dict[str, Student]:
    """The students with these ids, added if they are new. An empty name never replaces a known one."""
    with changing(exam.pk):
        known = {student.code: student for student in exam.students.all()}
        updates = []
        for code, name in names.items():
            old = known.get(code) or Student(exam=exam, code=code)
            new = Student(exam=exam, code=code, name=name or old.name, on_roster=on_roster or old.on_roster)
            if not old.pk or (new.name, new.on_roster) != (old.name, old.on_roster):
                updates.append(new)
        Student.objects.bulk_create(
            updates, update_conflicts=True, unique_fields=["exam", "code"], update_fields=["name", "on_roster"]
        )
    known |= {student.code: student for student in updates}
    return {code: known[code] for code in names}


def keep_id_name(exam: Exam, header: str) -> None:
    """Call the ids what the first file that named them did. Call it inside `changing`."""
    Exam.objects.filter(pk=exam.pk, id_name="").update(id_name=id_name_in(header))


def save_essays(prompt: Prompt, texts: Mapping[Student, str | None], actor: User) -> Saved:
    """Add or correct essays, whose text is already cleaned. Marks stay, and unchanged text changes nothing.

    None stands for a paper that is not transcribed.
    """
    with changing(prompt.exam_id):
        saved = write_essays(prompt, texts, actor)
        if saved.added or saved.corrected:
            prompt_changed.send(Prompt, prompt=prompt, essays=True)
    return saved


def write_essays(
    prompt: Prompt, texts: Mapping[Student, str | None], actor: User, length_of: Callable[[str], int] = essay_length
) -> Saved:
    """`save_essays`, for a caller that sees to the scoring and the raters itself."""
    with changing(prompt.exam_id):
        known = {essay.student_id: essay for essay in prompt.essays.all()}
        saved, events = Saved([], []), []
        for student, text in texts.items():
            old = known.get(student.pk)
            # An empty cell says nothing of a paper that is not transcribed, and so leaves it as it is.
            if old and (old.text == text or not (old.is_transcribed or (text and length_of(text)))):
                continue
            length = None if text is None else length_of(text)
            essay = Essay(prompt=prompt, student=student, text=text or "", characters=length)
            if old:
                old.student = student
                essay.revision = revision_after(old, length)
                essay.is_model_answer = old.is_model_answer and bool(length)
                events.append(essay_event(old, actor, Action.ESSAY_CORRECTED, old.checked_text, text))
            (saved.corrected if old else saved.added).append(essay)
        Essay.objects.bulk_create(
            saved.added + saved.corrected,
            update_conflicts=True,
            unique_fields=["prompt", "student"],
            update_fields=["text", "characters", "is_unchecked", "revision", "is_model_answer"],
        )
        if saved.added:
            added = Event(exam_id=prompt.exam_id, actor=actor, action=Action.ESSAYS_ADDED, subject=str(prompt))
            added.after = len(saved.added)
            events.append(added)
        Event.objects.bulk_create(events)
        if any(known[essay.student_id].is_model_answer for essay in saved.corrected):
            outdate([prompt])
    return saved


def revision_after(essay: Essay, length: int | None) -> int:
    """A paper's first checked text is no correction: those who marked it read the paper itself."""
    return essay.revision + (essay.has_checked_text or not length)


def delete_essay(essay: Essay, actor: User) -> None:
    with changing(essay.prompt.exam_id):
        essay_event(essay, actor, Action.ESSAY_DELETED, before=essay.text).save()
        essay.delete()
        forget_if_unused([essay.student_id])
        outdate([essay.prompt])


def forget_if_unused(student_ids: Sequence[int]) -> None:
    """A mistyped id should not linger as an absent student. Someone who was given a link, or excused, is no mistake."""
    Student.objects.filter(pk__in=student_ids, on_roster=False, essays=None, link=None, excuses=None).delete()


def use_as_model_answer(essay: Essay, wanted: bool, actor: User) -> None:
    with changing(essay.prompt.exam_id):
        Essay.objects.filter(pk=essay.pk).update(is_model_answer=wanted)
        action = Action.ESSAY_PROMOTED if wanted else Action.ESSAY_DEMOTED
        essay_event(essay, actor, action).save()
        outdate([essay.prompt])


def load_model_answers(prompts: Sequence[Prompt]) -> dict[int, list[str]]:
    """By prompt id, in one query: what the teacher wrote, then the essays that they promoted."""
    answers = {prompt.pk: list(prompt.model_answers) for prompt in prompts}
    promoted = Essay.objects.filter(prompt__in=prompts, is_model_answer=True).order_by("pk")
    for prompt_id, text in promoted.values_list("prompt", "text"):
        answers[prompt_id].append(text)
    return answers


def essay_event(essay: Essay, actor: User, action: Action, before: object = None, after: object = None) -> Event:
    """An entry for the history, not yet saved. The essay's prompt and student should be loaded."""
    return Event(
        exam_id=essay.prompt.exam_id,
        essay_id=essay.pk,
        actor=actor,
        action=action,
        subject=str(essay),
        before=before,
        after=after,
    )
