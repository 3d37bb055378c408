"""The slow job: let the models measure a few essays."""

from essaygrader.autoscore.inputs import Setup, can_score
from essaygrader.autoscore.models import Job, Worker
from essaygrader.autoscore.queueing import score_when_measured
from essaygrader.autoscore.snapshot import store_measurements
from essaygrader.exams.locking import changing
from scoring import ResourceError


def measure_chunk(job: Job) -> None:
    prompt = job.prompt
    setup = Setup.of(prompt, job.method) if can_score(prompt, job.method) else None
    if setup and prompt.revision == job.prompt_revision and setup.digest("") != job.setup:
        raise ResourceError("The workers differ in their version or their models. Give them all the same settings.")
    rows = []
    if setup:
        essays = prompt.essays.filter(pk__in=job.chunk).values_list("pk", "text")
        # An essay or a prompt that changed since then is in another chunk by now.
        texts = {pk: text for pk, text in essays if setup.digest(text) == job.chunk[str(pk)]}
        found = setup.measure(list(texts.values()), job.note_progress)
        rows = [(pk, job.chunk[str(pk)], measurement) for pk, measurement in zip(texts, found, strict=True)]

    with changing(prompt.exam_id):
        if job.finish():
            if setup:
                store_measurements(setup, rows)
                Worker.objects.filter(name=job.worker).update(loaded_models=setup.models)
            score_when_measured(prompt, job.method)
