"""The job in which a newly set model marks the built-in sample."""

from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from essaygrader.autoscore.llm.readings import checks_of
from essaygrader.autoscore.models import LlmCheck, LlmReading
from essaygrader.autoscore.queueing import request_scoring
from essaygrader.environment import llm_options
from essaygrader.exams.models import Prompt
from essaygrader.jobs.models import Job, Queue, enqueue
from scoring import LANGUAGES, Options
from scoring.llm.reader import model_digest
from scoring.llm.trust import check


def check_if_new() -> None:
    options = llm_options()
    if options and checks_of(options).count() < len(LANGUAGES):
        _request_check()


@transaction.atomic
def start_afresh() -> None:
    """After the server was mended: check the model again, and let it try the essays that it failed on."""
    if not llm_options():
        return
    LlmReading.objects.filter(essay__prompt__exam__locked_at=None).exclude(failure="").delete()
    Job.objects.failed().filter(queue=Queue.LLM).delete()
    _request_check()


def _request_check() -> None:
    checks = Job.objects.filter(kind=Job.Kind.CHECK_LLM)
    if not checks.unfinished().exists():
        checks.delete()
        enqueue([Job(kind=Job.Kind.CHECK_LLM, queue=Queue.LLM, priority=Job.Priority.WATCHED)])


def check_model(job: Job) -> None:
    if options := llm_options():
        for language in LANGUAGES:
            check_language(options, language)
    with transaction.atomic():
        if job.finish():
            # Its weight may have changed. Scoring a class also asks for whatever is unread in it.
            for prompt in Prompt.objects.filter(exam__locked_at=None, sheets__isnull=False).distinct():
                request_scoring(prompt)


def check_language(options: Options, language: str) -> None:
    found = {"result": asdict(check(language, options)), "checked_at": timezone.now()}
    LlmCheck.objects.update_or_create(model=model_digest(options), language=language, defaults=found)
