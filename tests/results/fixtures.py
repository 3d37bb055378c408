import pytest
from django.urls import reverse
from django.utils import translation

from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.essays import enrol, save_essays
from essaygrader.marking.models import Decision, Deduction
from tests.factories import ANSWERS, add_essays, make_prompt, rate
from tests.results.helpers import AWKWARD


@pytest.fixture
def english_rubric():
    """A new exam's rubric is worded in whichever language is active."""
    with translation.override("en"):
        yield


@pytest.fixture
def marked(prompt, raters, teacher):
    """Essays in every state, by name. 007 is absent, and S0008 wrote only for another prompt."""
    change_prompt(prompt, teacher, method="wdmidf", key_points=["地表が熱をためる。", "人工排熱が多い。"])
    names = ["agreed", "disputed", "decided", "half", "unmarked", "blank", "short"]
    texts = [AWKWARD, *(answer["text"] for answer in ANSWERS[:4]), "", "不明"]
    essays = dict(zip(names, add_essays(prompt, texts), strict=True))
    students = enrol(prompt.exam, {"007": "欠席 太郎", "S0008": ""}, on_roster=True)
    save_essays(make_prompt(prompt.exam, method="wdmidf"), {students["S0008"]: ANSWERS[5]["text"]}, teacher)
    for name, scores in {"agreed": (2, 3), "disputed": (1, 5), "decided": (1, 4), "half": (4,)}.items():
        for rater, score in zip(raters, scores, strict=False):
            rate(essays[name], rater, score, f"{name}への所見{score}")
    scores = {axis.key: 4 for axis in prompt.axes}
    Decision.objects.create(
        essay=essays["decided"], decider=raters[1], scores=scores, reason="根拠が十分", decider_was_rater=True
    )
    Deduction.objects.create(essay=essays["decided"], points=1.5, reason="提出遅れ")
    return essays


@pytest.fixture
def visit(client_of, teacher):
    """GET a page as the teacher."""
    client = client_of(teacher)

    def get(name, *args, **query):
        response = client.get(reverse(f"teacher:{name}", args=args), query)
        assert response.status_code == 200
        return response

    return get
