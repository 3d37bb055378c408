"""Asking for scoring to be done."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from essaygrader.accounts.models import User
from essaygrader.autoscore.models import ScoreSheet, Trial
from essaygrader.autoscore.scores import is_outdated
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.jobs.models import Job, JobQuerySet, Queue, enqueue

GATHERING = timedelta(seconds=20)
REST_PER_WORK = 24  # So that under one save in twenty shares the server with a scoring.
LONGEST_REST = timedelta(seconds=30)


def scoring_job(kind: Job.Kind, queue: Queue, prompt: Prompt, method: str, **more: object) -> Job:
    return Job(kind=kind, queue=queue, exam_id=prompt.exam_id, prompt=prompt, method=method, **more)


def request_scoring(prompt: Prompt, method: str | None = None) -> None:
    """Bring a prompt's machine scores up to date, by its own method unless one is named."""
    enqueue([scoring_job(Job.Kind.SCORE_CLASS, Queue.QUICK, prompt, method or prompt.method)])


def request_scoring_soon(prompt: Prompt) -> None:
    """For changes that come in crowds, so that they share one scoring. Call it inside `changing`."""
    if not _scorings(prompt).queued().exists():
        _request_at(prompt, timezone.now() + GATHERING)


def request_learning(prompt: Prompt) -> None:
    """For a new mark. Call it inside `changing`.

    It is learnt from at once, unless marks come faster than the class is scored. Then the class rests first, or
    scorings would follow one another without a pause, and take from raters the time that they are waiting for.
    """
    states = set(_scorings(prompt).unfinished().values_list("state", flat=True))
    if Job.State.QUEUED not in states:
        _request_at(prompt, timezone.now() + _rest(prompt) if states else None)


def _rest(prompt: Prompt) -> timedelta:
    """With the time that the running scoring will take."""
    done = _scorings(prompt).filter(state=Job.State.DONE).order_by("-pk").values_list("started_at", "finished_at")
    # The quicker of two is not the one that measured the class or loaded a dictionary.
    work = min((end - start for start, end in done[:2] if start and end), default=timedelta())
    return work + min(REST_PER_WORK * work, LONGEST_REST)


def _scorings(prompt: Prompt) -> JobQuerySet:
    return Job.objects.filter(prompt=prompt, kind=Job.Kind.SCORE_CLASS, method=prompt.method)


def _request_at(prompt: Prompt, due_at: datetime | None) -> None:
    enqueue([scoring_job(Job.Kind.SCORE_CLASS, Queue.QUICK, prompt, prompt.method, due_at=due_at)])


def score_when_measured(prompt: Prompt, method: str) -> None:
    """Ask for the class's scores, unless more chunks are to come. Call it inside `changing`."""
    if not prompt.jobs.chunks().unfinished().filter(method=method).exists():
        request_scoring(prompt, method)


def retry_failed(prompt: Prompt, method: str | None = None) -> None:
    with changing(prompt.exam_id):
        prompt.jobs.exclude(failure="").filter(method=method or prompt.method).delete()
        request_scoring(prompt, method)


def dismiss_failure(prompt: Prompt, method: str) -> None:
    prompt.jobs.exclude(failure="").filter(method=method).update(is_dismissed=True)


def rescore_outdated() -> None:
    """Redo the scores, shown or under way, that other resources or an older version of their method gave."""
    jobs = Job.objects.filter(prompt=OuterRef("prompt"), method=OuterRef("method")).exclude(state=Job.State.DONE)
    wanted = Q(method=F("prompt__method")) | Exists(jobs.chunks())
    # A new job in place of one that has just killed this worker would start counting its tries afresh.
    is_tried = Exists(jobs.filter(kind=Job.Kind.SCORE_CLASS))
    sheets = ScoreSheet.objects.filter(wanted, ~is_tried, prompt__exam__locked_at=None)
    for sheet in sheets.select_related("prompt__exam").defer("scores"):
        if is_outdated(sheet, sheet.prompt):
            request_scoring(sheet.prompt, sheet.method)


@transaction.atomic
def request_trial(prompt: Prompt, author: User, text: str) -> Trial:
    prompt.trials.filter(author=author).delete()
    trial = prompt.trials.create(author=author, text=text)
    queue_trial(trial, prompt.method, Queue.QUICK)
    return trial


def queue_trial(trial: Trial, method: str, queue: Queue) -> None:
    enqueue(
        [scoring_job(Job.Kind.SCORE_TRIAL, queue, trial.prompt, method, trial=trial, priority=Job.Priority.WATCHED)]
    )
