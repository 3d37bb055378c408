"""What the fault tests set up, do as users, and check afterwards."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

import scoring
from essaygrader.accounts.models import Role
from essaygrader.autoscore.inputs import library_prompt
from essaygrader.autoscore.models import ScoreSheet
from essaygrader.exams.models import Prompt
from essaygrader.jobs.models import Job, Worker
from tests.factories import ANSWERS, add_essays, make_exam, make_prompt, make_user
from tests.installation.site import Visitor

TEXTS = [answer["text"] for answer in ANSWERS]


def set_exam(raters=2):
    return make_exam(make_user("teacher", Role.TEACHER), [make_user(f"rater-{n}") for n in range(raters)])


def set_class(exam, method, texts):
    prompt = make_prompt(exam, method=method)
    if texts:
        add_essays(prompt, texts)
    return prompt


def start_everything(site):
    if "REDIS_URL" in site.environment:
        site.start("worker")
    return site.serve()


def preview_upload(site, prompt, texts):
    """Paste a class in as its teacher. It gives a function that opens the preview and presses Import."""
    teacher = Visitor(site, prompt.exam.teachers.get())
    table = "学籍番号\t回答\n" + "".join(f"U{n:04}\t{''.join(text.split())}\n" for n, text in enumerate(texts))
    start = reverse("teacher:upload", args=[prompt.exam_id], query={"prompt": prompt.pk})
    preview = teacher.post(start, {"pasted": table}).headers["Location"]
    return lambda: teacher.post(preview, teacher.get(preview).form("form:has([name=import])") | {"import": ""})


def time_out(process):
    """Spare the test the wait after which a silent worker counts as dead."""
    Worker.objects.filter(name__contains=f":{process.pid}:").update(seen_at=timezone.now() - timedelta(hours=1))


def stored_similarities(prompt):
    prompt = Prompt.objects.get(pk=prompt.pk)
    sheet = ScoreSheet.objects.filter(prompt=prompt, prompt_revision=prompt.revision).first()
    return {int(pk): score["similarity"] for pk, score in sheet.scores.items()} if sheet else {}


def true_similarities(prompt):
    prompt = Prompt.objects.get(pk=prompt.pk)
    texts = dict(prompt.essays.values_list("pk", "text"))
    results = scoring.score(library_prompt(prompt, "wdmidf"), list(texts.values()), method="wdmidf")
    return {pk: result.similarity for pk, result in zip(texts, results, strict=True)}


def assert_scoring_ends_well(site, *prompts):
    """Every job finishes, and the stored scores are those of the essays and model answers as they are now."""
    site.wait_until(lambda: not Job.objects.unfinished().exists())
    assert not Job.objects.failed().values_list("failure", "error")
    for prompt in prompts:
        assert stored_similarities(prompt) == true_similarities(prompt) != {}
        assert not any(score.get("is_provisional") for score in prompt.sheets.get().scores.values())
    assert site.log.replace("最初の管理者アカウントを作成", "").isascii()  # No essay and no name.
