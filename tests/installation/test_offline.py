import pytest

import scoring
from essaygrader.jobs.models import Job
from scoring.models.loading import locate
from tests.installation.scenes import TEXTS, preview_upload, set_class, set_exam

pytestmark = pytest.mark.processes


def assert_scoring_stays_on_loopback(site, models):
    prompt = set_class(set_exam(), "auto", [])
    site.serve()
    preview_upload(site, prompt, TEXTS[:3])()
    site.wait_until(lambda: not Job.objects.unfinished().exists())
    sheet = prompt.sheets.get()
    assert [score.get("is_provisional") for score in sheet.scores.values()] == [None] * 3
    assert sheet.models_used == list(models)
    assert {address for visit in site.visits("network") for address in visit["texts"]} == {"127.0.0.1"}


def test_scoring_by_words_stays_on_this_computer(laptop):
    assert_scoring_stays_on_loopback(laptop, models=[])


def test_without_its_models_an_offline_site_scores_by_words_and_says_why(laptop):
    empty_cache = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(laptop.folder / "models")}
    laptop.environment |= {"ESSAYGRADER_ENCODER": "default", **empty_cache}
    prompt = set_class(set_exam(), "auto", TEXTS[:30])
    laptop.serve()
    laptop.wait_until(lambda: not Job.objects.unfinished().exists())
    assert [score["is_provisional"] for score in prompt.sheets.get().scores.values()] == [True] * 30
    assert ["cannot be downloaded" in job.error for job in Job.objects.failed()] == [True] * 3


@pytest.mark.models
def test_scoring_with_downloaded_models_stays_on_this_computer(laptop):
    models = scoring.get_method("auto").models(scoring.Prompt(model_answers=TEXTS[:1]), scoring.Options())
    for model in models:
        locate(model, lambda *progress: None)
    assert_scoring_stays_on_loopback(laptop, models)
