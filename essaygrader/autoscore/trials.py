"""Score a teacher's trial answer as one more member of the class."""

from django.db import transaction

from essaygrader.autoscore.inputs import Setup, can_score, prompt_of
from essaygrader.autoscore.models import Trial
from essaygrader.autoscore.queueing import queue_trial
from essaygrader.autoscore.snapshot import Answer, Snapshot
from essaygrader.errors import still_there
from essaygrader.jobs.models import Job, Queue
from scoring import InputError

TRIAL_ID = 0  # No essay has it.


def score_trial(job: Job) -> None:
    prompt, trial = prompt_of(job), still_there(Trial.objects.all(), pk=job.trial_id)
    if not can_score(prompt, job.method):
        raise InputError("The prompt has nothing to score an answer against.")
    full = Setup.of(prompt, job.method)
    setup = full.quick if job.queue == Queue.QUICK else full
    found = {}
    if setup:
        snapshot = Snapshot.take(prompt, job.method)
        measured = snapshot.measured(setup)
        [measured[TRIAL_ID]] = setup.measure([trial.text], job.note_download)
        snapshot.answers[TRIAL_ID] = Answer(trial.text)
        score = snapshot.score(setup, measured, provisional=setup is not full)[TRIAL_ID]
        found = {"score": score, "measurement": measured[TRIAL_ID], "prompt_revision": prompt.revision}
    with transaction.atomic():
        if job.finish():
            Trial.objects.filter(pk=trial.pk).update(**found)
            if setup is not full:
                queue_trial(trial, job.method, Queue.MODELS)
