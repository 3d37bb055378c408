"""Practice: a student has the machine read a draft, as Ishioka's article proposes. No score is made of it."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

import scoring
from essaygrader.autoscore.inputs import Setup, library_prompt, prompt_of
from essaygrader.autoscore.queueing import scoring_job
from essaygrader.errors import still_there
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt, Student
from essaygrader.jobs.models import Job, Queue, enqueue
from essaygrader.term.handing_in import RefusedError, load_answer, offer_for
from essaygrader.term.models import Practice, Week

METHOD = "auto"  # The only one that gives a verdict on each key point, and needs no class to do it.


def practised_points(prompt: Prompt) -> Sequence[str]:
    return scoring.key_points_of(library_prompt(prompt, METHOD)) if prompt.has_scoring_basis else ()


def tries_left(week: Week, practices: Sequence[Practice]) -> int:
    """A try that the machine failed to read is not spent."""
    spent = sum(each.reading is not None or each.is_waiting for each in practices)
    return max(0, week.practice_tries - spent) if week.prompt.has_scoring_basis else 0


def request_practice(prompt: Prompt, student: Student, text: str) -> None:
    """Asking again about the same text spends no try."""
    with changing(prompt.exam_id) as exam:
        week = Week.of(prompt := still_there(exam.prompts.all(), pk=prompt.pk))
        practices = list(Practice.objects.filter(prompt=prompt, student=student).select_related("job"))
        if last := practices[-1] if practices else None:
            if last.reading is None and not last.is_waiting:
                last.delete()
            elif last.text == text:
                return
            elif last.reading is None:
                raise RefusedError(_("The machine is still reading your last draft."))
        if not offer_for(week, load_answer(week, student)[1], timezone.now()) or not tries_left(week, practices):
            raise RefusedError(_("You have no practice tries left for this prompt."))
        Practice.objects.create(prompt=prompt, student=student, text=text, job=_queue_reading(prompt, Queue.QUICK))


def _queue_reading(prompt: Prompt, queue: Queue) -> Job:
    job = scoring_job(Job.Kind.READ_PRACTICE, queue, prompt, METHOD, priority=Job.Priority.WATCHED)
    enqueue([job])
    return job


def read_practice(job: Job) -> None:
    """By its words first, so that the student has a reading even while the models are away, and then by the models."""
    prompt, practice = prompt_of(job), still_there(Practice.objects.all(), job=job)
    full = Setup.of(prompt, METHOD)
    setup = full.quick if job.queue == Queue.QUICK and full.quick else full
    [result] = scoring.score(setup.prompt, [practice.text], METHOD, options=setup.options, progress=job.note_download)
    evidence = result.evidence or scoring.Evidence()
    reading = {
        "points": [[each.point, each.coverage] for each in evidence.points],
        "slips": [[slip, *span] for slip, span in evidence.slips],
        "is_rough": not setup.models,
    }
    with transaction.atomic():
        if job.finish():
            following = None if setup is full else _queue_reading(prompt, Queue.MODELS)
            Practice.objects.filter(pk=practice.pk).update(reading=reading, job=following)
