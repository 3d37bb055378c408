from datetime import timedelta

from django.utils import timezone

from essaygrader.autoscore.models import Trial
from essaygrader.autoscore.queueing import request_trial
from essaygrader.intake.models import Upload
from essaygrader.jobs.models import Job
from essaygrader.workers.housekeeping import Housekeeper
from tests.factories import run_jobs


def test_old_previews_trials_and_jobs_are_forgotten_but_scores_and_fresh_work_stay(prompt, essays, teacher):
    long_ago = timezone.now() - timedelta(days=2)
    request_trial(prompt, teacher, "都市の気温が高くなる。")
    run_jobs()
    Job.objects.update(finished_at=long_ago)
    for created_at in (long_ago, timezone.now()):
        Upload.objects.create(exam=prompt.exam, user=teacher, listing=[], content=b"", created_at=created_at)
    Housekeeper().tidy()
    assert (Job.objects.count(), Trial.objects.count()) == (0, 0)
    assert Upload.objects.get().created_at > long_ago
    assert len(prompt.sheets.get().scores) == len(essays)
