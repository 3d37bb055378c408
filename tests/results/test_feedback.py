import re

import pytest
from bs4 import BeautifulSoup

from essaygrader.exams.authoring import change_prompt
from essaygrader.exams.essays import save_essays
from essaygrader.results.key_points import basis_of
from essaygrader.results.models import ConfirmedPoints
from tests.factories import run_jobs
from tests.marking.helpers import outcome_of
from tests.results.helpers import AWKWARD

pytestmark = pytest.mark.usefixtures("english_rubric")


@pytest.fixture
def sheet_of(visit, exam):
    def text(essay, **query):
        page = visit("sheets", exam.pk, student=essay.student_id, **query)
        [sheet] = BeautifulSoup(page.content, "html.parser").select(".sheet")
        return sheet.text

    return text


def test_a_sheet_has_the_essay_scores_and_rubric(sheet_of, marked):
    run_jobs()
    sheet = sheet_of(marked["agreed"])
    for part in (AWKWARD, "3 / 5 (2.5)", "10 / 20", "Claims and reasons are clearly linked."):
        assert part in sheet
    assert not re.search("rater-1|Machine|所見|地表が熱をためる", sheet)
    assert "−1.5 提出遅れ" in sheet_of(marked["decided"])
    assert " / 5" not in sheet_of(marked["disputed"])


def test_names_and_machine_scores_are_printed_when_chosen(sheet_of, marked):
    run_jobs()
    sheet = sheet_of(marked["agreed"], show=["rater_names", "machine"], prompt=1)
    assert "rater-1, rater-2" in sheet
    assert "Machine score Comprehension 1" in sheet
    assert not re.search("所見|Q2", sheet)


def test_the_class_gets_a_sheet_each_but_for_the_absent(visit, exam, marked):
    assert [sheet.student.code for sheet in visit("sheets", exam.pk).context["sheets"]] == [
        f"S000{n}" for n in range(1, 9)
    ]


@pytest.mark.parametrize("change", ["essay", "points"])
def test_a_stored_confirmation_is_printed_until_it_lapses(sheet_of, prompt, marked, teacher, change):
    essay = marked["agreed"]
    basis = basis_of(outcome_of(essay), prompt.key_points)
    ConfirmedPoints.objects.create(essay=essay, basis=basis, coverage=["covered", "partly"])
    assert "Covered 地表が熱をためる。Partly covered 人工排熱が多い。" in sheet_of(essay)
    if change == "essay":
        save_essays(prompt, {essay.student: "書き起こしを直した答案である。"}, teacher)
    else:
        change_prompt(prompt, teacher, key_points=["地表が熱をためる。", "風が弱まる。"])
    assert "地表が熱をためる" not in sheet_of(essay)
