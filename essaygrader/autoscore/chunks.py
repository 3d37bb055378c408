"""The slow job: let the models measure a few essays."""

import time

from essaygrader.autoscore.inputs import Setup, can_score, prompt_of
from essaygrader.autoscore.queueing import score_when_measured
from essaygrader.autoscore.snapshot import Measured, store_measurements
from essaygrader.exams.locking import changing
from essaygrader.jobs.models import Job, JobQuerySet, Worker
from scoring import ResourceError

SLICE_SIZE = 2  # All that a trial answer or a small class waits for.
REPORT_SECONDS = 0.5


def measure_chunk(job: Job) -> None:
    prompt = prompt_of(job)
    setup = Setup.of(prompt, job.method) if can_score(prompt, job.method) else None
    texts, measured = {}, {}
    if setup:
        if prompt.revision == job.prompt_revision and setup.digest("") != job.setup:
            raise ResourceError("The workers differ in their version or their models. Give them all the same settings.")
        essays = prompt.essays.filter(pk__in=job.chunk).order_by("pk").values_list("pk", "text")
        # An essay or a prompt that changed since then is in another chunk by now.
        texts = {pk: text for pk, text in essays if setup.digest(text) == job.chunk[str(pk)]}
        measured = _measure_until_overtaken(job, setup, texts)

    with changing(prompt.exam_id):
        rest = {pk: job.chunk[str(pk)] for pk in texts if pk not in measured}
        if job.this_attempt().put_back(chunk=rest) if rest else job.finish():
            if setup and measured:
                store_measurements(setup, [(pk, job.chunk[str(pk)], found) for pk, found in measured.items()])
                Worker.objects.filter(name=job.worker).update(loaded_models=setup.models)
                _forget_failures(job)
            score_when_measured(prompt, job.method)


def _measure_until_overtaken(job: Job, setup: Setup, texts: dict[int, str]) -> Measured:
    ids, reported_at = list(texts), time.monotonic()
    measured: Measured = {}
    for start in range(0, len(ids), SLICE_SIZE):
        some = ids[start : start + SLICE_SIZE]
        measured.update(zip(some, setup.measure([texts[pk] for pk in some], job.note_download), strict=True))
        if time.monotonic() - reported_at > REPORT_SECONDS:
            job.this_attempt().update(items_done=len(measured))
            reported_at = time.monotonic()
        if job.is_overtaken():
            break
    return measured


def _forget_failures(job: Job) -> None:
    """The models work, so the chunks that they failed on go back to their places."""
    stalled = _chunks_like(job).filter(failure=Job.Failure.RESOURCE).exclude(state=Job.State.RUNNING)
    stalled.requeue(priority=Job.Priority.NORMAL, attempts=0, due_at=None, failure="", error="", is_dismissed=False)


def give_up_chunks(job: Job) -> None:
    if job.failure in (Job.Failure.RESOURCE, Job.Failure.INPUT):
        # The others would fail alike, each after its own time-out.
        _chunks_like(job).queued().fail(job.failure, job.error, job.due_at)
    score_when_measured(prompt_of(job), job.method)  # What the other chunks measured still counts.


def _chunks_like(job: Job) -> JobQuerySet:
    return Job.objects.chunks().filter(prompt=job.prompt_id, method=job.method, setup=job.setup)
