"""The quick job: score a whole class from what is measured, and hand out what the models have still to measure."""

import math
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from essaygrader.autoscore.inputs import Setup, can_score, prompt_of, resources
from essaygrader.autoscore.models import Measurement, ScoreSheet
from essaygrader.autoscore.queueing import score_when_measured, scoring_job
from essaygrader.autoscore.signals import prompt_scored
from essaygrader.autoscore.snapshot import Measured, Snapshot, store_measurements
from essaygrader.exams.locking import changing
from essaygrader.exams.models import Prompt
from essaygrader.jobs.models import Job, Queue, enqueue, turn_after
from essaygrader.jobs.outbox import wake

CHARACTERS_PER_TURN = 100_000  # About a second of work. A larger class would hold up the quick queue.
CHUNK_SIZE = 12  # Seconds of work: all that a lost worker costs.
STORED_AT_ONCE = 250  # Short transactions, so that raters' saves slip in between.


def score_class(job: Job) -> None:
    # The snapshot is taken afterwards, so it answers every request that is waiting now.
    same_class = Job.objects.filter(kind=job.kind, prompt=job.prompt_id, method=job.method)
    with changing(job.exam_pk):  # Whoever saw one waiting, and so asked for no other, has committed by now.
        same_class.filter(state__in=[Job.State.QUEUED, Job.State.FAILED]).delete()
    snapshot_at = timezone.now()
    prompt = prompt_of(job)
    if job.queue == Queue.QUICK and (turns := _turns_needed(prompt)) > 1:
        job.this_attempt().put_back(queue=Queue.BULK, turn_at=turn_after(Queue.BULK, turns))
        wake(Queue.BULK)
        return
    sheet = ScoreSheet(
        prompt=prompt,
        method=job.method,
        prompt_revision=prompt.revision,
        resources=resources(job.method),
        snapshot_at=snapshot_at,
        scores={},
    )
    unmeasured: dict[int, str] = {}
    setups = []
    if can_score(prompt, job.method):
        setup, snapshot = Setup.of(prompt, job.method), Snapshot.take(prompt, job.method)
        setups = [each.digest("") for each in (setup, setup.quick) if each]
        measured = snapshot.measured(setup)
        rough = setup.quick if len(measured) < len(snapshot.answers) else None
        at_once = _measure_until_overtaken(job, snapshot, rough) if rough else {}
        if rough and len(at_once) < len(snapshot.answers):
            job.this_attempt().put_back()
            return
        if rough is setup:
            measured = at_once
        unmeasured = {pk: digest for pk, digest in snapshot.digests(setup).items() if pk not in measured}
        sheet.scores, sheet.models_used = _scores(snapshot, setup, measured, at_once), list(setup.models)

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


def _turns_needed(prompt: Prompt) -> int:
    return math.ceil(prompt.essays.aggregate(size=Sum("characters", default=0))["size"] / CHARACTERS_PER_TURN)


def _scores(snapshot: Snapshot, setup: Setup, measured: Measured, at_once: Measured) -> dict[int, dict[str, Any]]:
    """The models' scores once they have seen most of the class; for other essays, scores from words alone."""
    if len(measured) == len(snapshot.answers):
        return snapshot.score(setup, measured)
    if not setup.quick:
        return snapshot.score(setup, measured, provisional=True)
    scores = snapshot.score(setup.quick, at_once, provisional=True)
    return scores | snapshot.score(setup, measured) if 2 * len(measured) > len(scores) else scores


def _measure_until_overtaken(job: Job, snapshot: Snapshot, setup: Setup) -> Measured:
    measured = snapshot.measured(setup)
    missing = [pk for pk in snapshot.answers if pk not in measured]
    for start in range(0, len(missing), STORED_AT_ONCE):
        if start and job.is_overtaken():
            break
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
    chunks = prompt.jobs.chunks().filter(method=method).exclude(state=Job.State.DONE)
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
            scoring_job(
                Job.Kind.MEASURE_CHUNK,
                Queue.MODELS,
                prompt,
                method,
                prompt_revision=prompt.revision,
                setup=setups[0],
                chunk=dict(rest[start : start + CHUNK_SIZE]),
            )
            for start in range(0, len(rest), CHUNK_SIZE)
        ]
    )
