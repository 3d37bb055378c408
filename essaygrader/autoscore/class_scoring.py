"""The quick job: score a whole class from what is measured, and hand out what the models have still to measure."""

from typing import Any

from django.utils import timezone

from essaygrader.autoscore.inputs import Setup, can_score, resources
from essaygrader.autoscore.models import Job, Measurement, Queue, ScoreSheet
from essaygrader.autoscore.queueing import enqueue, score_when_measured
from essaygrader.autoscore.signals import prompt_scored
from essaygrader.autoscore.snapshot import Measured, Snapshot, store_measurements
from essaygrader.errors import still_there
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt

CHUNK_SIZE = 12  # Seconds of work: all that a trial answer waits for, and all that a lost worker costs.
STORED_AT_ONCE = 250  # Short transactions, so that raters' saves slip in between.


def score_class(job: Job) -> None:
    # The snapshot is taken afterwards, so it answers every request that is waiting now.
    same_class = Job.objects.for_class().filter(prompt=job.prompt, method=job.method)
    same_class.filter(queue=Queue.QUICK, state__in=[Job.State.QUEUED, Job.State.FAILED]).delete()
    snapshot_at = timezone.now()
    prompt = still_there(Prompt.objects.select_related("exam", "reference"), pk=job.prompt_id)
    sheet = ScoreSheet(
        prompt=prompt,
        method=job.method,
        prompt_revision=prompt.revision,
        resources=resources(),
        snapshot_at=snapshot_at,
        scores={},
    )
    unmeasured: dict[int, str] = {}
    setups = []
    if can_score(prompt, job.method):
        setup, snapshot = Setup.of(prompt, job.method), Snapshot.take(prompt, job.method)
        setups = [each.digest("") for each in (setup, setup.quick) if each]
        measured = snapshot.measured(setup) if setup.models else _measure_now(snapshot, setup)
        unmeasured = {pk: digest for pk, digest in snapshot.digests(setup).items() if pk not in measured}
        sheet.scores, sheet.models_used = _scores(snapshot, setup, measured), list(setup.models)

    with changing(prompt.exam_id):
        is_current = Prompt.objects.filter(pk=prompt.pk, revision=prompt.revision).exists()
        sheets = ScoreSheet.objects.filter(prompt=prompt, method=job.method)
        if job.finish() and is_current and not sheets.filter(snapshot_at__gt=snapshot_at).exists():
            sheets.delete()
            sheet.save()
            Measurement.objects.filter(essay__prompt=prompt, method=job.method).exclude(setup__in=setups).delete()
            still_unmeasured = _less_those_stored(prompt, job.method, unmeasured)
            _hand_out(prompt, job.method, setups, still_unmeasured)
            if still_unmeasured != unmeasured:
                score_when_measured(prompt, job.method)
            if job.method == prompt.method:
                prompt_scored.send(Prompt, prompt=prompt)


def _scores(snapshot: Snapshot, setup: Setup, measured: Measured) -> dict[int, dict[str, Any]]:
    """The models' scores once they have seen most of the class; for other essays, scores from words alone."""
    if len(measured) == len(snapshot.answers):
        return snapshot.score(setup, measured)
    if not setup.quick:
        return snapshot.score(setup, measured, provisional=True)
    scores = snapshot.score(setup.quick, _measure_now(snapshot, setup.quick), provisional=True)
    return scores | snapshot.score(setup, measured) if 2 * len(measured) > len(scores) else scores


def _measure_now(snapshot: Snapshot, setup: Setup) -> Measured:
    measured = snapshot.measured(setup)
    missing = [pk for pk in snapshot.answers if pk not in measured]
    for start in range(0, len(missing), STORED_AT_ONCE):
        ids = missing[start : start + STORED_AT_ONCE]
        texts = [snapshot.answers[pk].text for pk in ids]
        found = setup.measure(texts)
        with changing(snapshot.prompt.exam_id):
            store_measurements(setup, zip(ids, map(setup.digest, texts), found, strict=True))
        measured.update(zip(ids, found, strict=True))
    return measured


def _less_those_stored(prompt: Prompt, method: str, unmeasured: dict[int, str]) -> dict[int, str]:
    """Chunks go on finishing while the class is scored, and their essays must not be handed out again."""
    rows = Measurement.objects.filter(essay__prompt=prompt, method=method).values_list("essay", "inputs")
    stored = set(rows) if unmeasured else set()
    return {pk: digest for pk, digest in unmeasured.items() if (pk, digest) not in stored}


def _hand_out(prompt: Prompt, method: str, setups: list[str], unmeasured: dict[int, str]) -> None:
    """Queue chunks for the essays that no chunk covers, and drop the chunks that are no longer wanted."""
    chunks = prompt.jobs.for_class().filter(method=method, queue=Queue.MODELS).exclude(state=Job.State.DONE)
    covered: set[int] = set()
    useless = []
    for job in chunks:
        wanted = {int(pk) for pk, digest in job.chunk.items() if unmeasured.get(int(pk)) == digest}
        covered |= wanted
        if not wanted:
            useless.append(job.pk)
    chunks.filter(pk__in=useless).delete()
    rest = [(pk, digest) for pk, digest in unmeasured.items() if pk not in covered]
    enqueue(
        [
            Job(
                prompt=prompt,
                method=method,
                queue=Queue.MODELS,
                prompt_revision=prompt.revision,
                setup=setups[0],
                chunk=dict(rest[start : start + CHUNK_SIZE]),
            )
            for start in range(0, len(rest), CHUNK_SIZE)
        ]
    )
