"""Score a teacher's trial answer as one more member of the class."""

from django.db import transaction

from essaygrader.autoscore.inputs import Setup, can_score
from essaygrader.autoscore.models import Job, Queue, Trial
from essaygrader.autoscore.queueing import enqueue
from essaygrader.autoscore.snapshot import Answer, Snapshot
from scoring import InputError

TRIAL_ID = 0  # No essay has it.


def score_trial(job: Job, trial: Trial) -> None:
    if not can_score(job.prompt, job.method):
        raise InputError("The prompt has nothing to score an answer against.")
    full = Setup.of(job.prompt, job.method)
    setup = full.quick if job.queue == Queue.QUICK else full
    found = {}
    if setup:
        snapshot = Snapshot.take(job.prompt, job.method)
        measured = snapshot.measured(setup)
        [measured[TRIAL_ID]] = setup.measure([trial.text], job.note_progress)
        snapshot.answers[TRIAL_ID] = Answer(trial.text)
        score = snapshot.score(setup, measured, provisional=setup is not full)[TRIAL_ID]
        found = {"score": score, "measurement": measured[TRIAL_ID], "prompt_revision": job.prompt.revision}
    with transaction.atomic():
        if job.finish():
            Trial.objects.filter(pk=trial.pk).update(**found)
            if setup is not full:
                enqueue([Job(prompt=job.prompt, method=job.method, queue=Queue.MODELS, trial=trial)])
