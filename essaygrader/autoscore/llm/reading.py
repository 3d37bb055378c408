"""The job in which the model reads a prompt's essays. It is the only way by which an essay leaves the site."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from essaygrader.autoscore.inputs import prompt_of
from essaygrader.autoscore.llm.checking import check_language
from essaygrader.autoscore.llm.readings import Consultation, checks_of
from essaygrader.autoscore.models import LlmReading
from essaygrader.autoscore.queueing import request_scoring, scoring_job
from essaygrader.exams.locking import changing
from essaygrader.exams.masking import Masker
from essaygrader.exams.models import Prompt
from essaygrader.jobs.models import Job, Queue, enqueue, turn_after
from scoring.llm.failures import ReadingError
from scoring.llm.reader import Attempt, outages, read
from scoring.llm.request import Task


def request_reading(prompt: Prompt) -> None:
    """Ask for the essays that the model has not yet tried. Call it inside `changing`."""
    consultation, jobs = Consultation.of(prompt), prompt.jobs.filter(kind=Job.Kind.READ_WITH_LLM)
    if not consultation or jobs.unfinished().exists():
        return
    texts = consultation.texts()
    if untried := len(texts) - len(consultation.stored(texts)):
        jobs.delete()
        enqueue([scoring_job(Job.Kind.READ_WITH_LLM, Queue.LLM, prompt, prompt.method)])
        jobs.update(turn_at=turn_after(Queue.LLM, untried))


def read_essays(job: Job) -> None:
    prompt = prompt_of(job)
    outage, has_read = None, False
    if consultation := Consultation.of(prompt):
        texts = _waiting(consultation)
        for batch in _attempts(consultation, texts):
            outage = next(iter(outages(batch.values())), outage)
            has_read |= not all(isinstance(each, ReadingError) for each in batch.values())
            with changing(prompt.exam_id):
                if not job.this_attempt().exists():
                    return
                _store(consultation, texts, batch)
                is_outdated = not Prompt.objects.filter(pk=prompt.pk, revision=prompt.revision).exists()
                # Giving way during an outage would skip the pause before the next try.
                if is_outdated or (not outage and job.is_overtaken()):
                    job.this_attempt().put_back()
                    return
    with changing(prompt.exam_id):
        if has_read or not outage:
            request_scoring(prompt)  # Which then asks for any essay that has come since.
        if not outage:
            job.finish()
    if outage:
        raise outage


def _waiting(consultation: Consultation) -> dict[int, str]:
    """Untried essays, then those that the server failed on, least tried first, so that a few cannot block the rest."""
    texts = consultation.texts()
    stored = consultation.stored(texts)
    failed = sorted((each.tries, pk) for pk, each in stored.items() if each.failure and each.failure.may_pass)
    return {pk: text for pk, text in texts.items() if pk not in stored} | {pk: texts[pk] for _, pk in failed}


def _attempts(consultation: Consultation, texts: Mapping[int, str]) -> Iterator[dict[int, Attempt]]:
    if not texts:
        return
    ids = iter(texts)
    try:
        if not checks_of(consultation.options).filter(language=consultation.task.language).exists():
            check_language(consultation.options, consultation.task.language)
        for batch in read(*_masked(consultation, texts), consultation.options):
            yield {next(ids): attempt for attempt in batch}
    except ReadingError as error:
        yield dict.fromkeys(ids, error)


def _masked(consultation: Consultation, texts: Mapping[int, str]) -> tuple[Task, list[str]]:
    """A model answer may be a student's essay too. Masks keep the length, so quotations keep their places."""
    prompt, task = consultation.prompt, consultation.task
    students = prompt.exam.students.in_bulk()
    masker = Masker(students.values(), keeps_length=True)
    writers = {pk: students.get(student) for pk, student in prompt.essays.values_list("pk", "student")}
    promoted = [students.get(pk) for pk in prompt.essays.filter(is_model_answer=True).values_list("student", flat=True)]

    def masked_model(text: str) -> str:
        return masker.mask(text, *filter(None, promoted)) if promoted else text

    task = replace(
        task, model_answers=[*map(masked_model, task.model_answers)], points=[*map(masked_model, task.points)]
    )
    return task, [masker.mask(text, *filter(None, [writers.get(pk)])) for pk, text in texts.items()]


def _store(consultation: Consultation, texts: Mapping[int, str], batch: Mapping[int, Attempt]) -> None:
    """Nothing is kept of an essay that has changed or gone meanwhile."""
    current = dict(consultation.prompt.essays.filter(pk__in=batch).values_list("pk", "text"))
    tries = dict(LlmReading.objects.filter(pk__in=batch).values_list("pk", "tries"))
    rows = []
    for pk, attempt in batch.items():
        if current.get(pk) == texts[pk]:
            row = LlmReading(essay_id=pk, inputs=consultation.digest(texts[pk]), tries=tries.get(pk, 0))
            if isinstance(attempt, ReadingError):
                row.failure, row.tries = attempt.failure, row.tries + attempt.was_sent
            else:
                row.data = attempt
            rows.append(row)
    LlmReading.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["essay"], update_fields=["inputs", "data", "failure", "tries"]
    )
