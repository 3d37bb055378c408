import json

import pytest

from essaygrader.autoscore.scores import load_machine_scores
from essaygrader.intake.scans.areas import draw_areas
from essaygrader.intake.scans.drafting import proofread
from essaygrader.intake.scans.models import Area
from essaygrader.intake.scans.owners import Owners
from essaygrader.intake.scans.sorting import papers_of
from essaygrader.intake.typing_in import ClashError
from essaygrader.marking.outcomes import Status
from essaygrader.results.rows import machine_state
from tests.factories import rate
from tests.intake.scans.helpers import CODES, ID, TEXTS, answer_area, back, confirm, draw, front, scan, work
from tests.marking.helpers import outcome_of, url


def score_of(essay):
    return load_machine_scores([outcome_of(essay)])[essay.pk]


@pytest.mark.models
def test_ids_are_read_and_an_answer_over_two_pages_is_drafted(exam, prompt, roster):
    stack = scan(exam, [front(0), back(0), front(1), back(1)])
    draw(stack, Area(side=0, kind="id", box=ID), answer_area(prompt), answer_area(prompt, side=1))
    assert [(each.code, each.doubt) for each in Owners(stack).proposed(papers_of(stack))] == [
        (c, "") for c in CODES[:2]
    ]
    confirm(stack, CODES[:1])
    work("draft_texts")
    essay = prompt.essays.get()
    assert (essay.text, essay.is_unchecked, essay.revision) == (TEXTS[0] + TEXTS[2], True, 1)


@pytest.mark.models
def test_a_wrong_layout_gives_no_draft_until_it_is_put_right(stack, prompt, teacher, client_of):
    def choose(layout):
        stack.refresh_from_db()
        areas = list(stack.areas.all())
        areas[-1].layout = layout
        draw_areas(stack, stack.revision, stack.samples, areas)
        work("draft_texts")
        return prompt.essays.get()

    confirm(stack, CODES[:1])
    essay = choose("ruled")
    assert not essay.is_transcribed
    assert "were not found" in client_of(teacher).get(url("teacher:proofread", essay)).text
    assert choose("vertical-grid").text == TEXTS[0]
    proofread(essay, prompt.essays.get().version, "校正した答案。", {}, teacher)
    assert choose("ruled").text == "校正した答案。"


def test_a_score_from_a_draft_says_so_until_the_checked_text_is_scored(scanned, prompt, teacher, raters):
    essay = scanned[0]
    rate(essay, raters[0], 3)
    prompt.essays.filter(pk=essay.pk).update(text=TEXTS[0], characters=20, is_unchecked=True)
    work("score_class")
    assert machine_state(score_of(essay)) == "未校正の文字起こしによる"
    proofread(essay, essay.version, TEXTS[0], {}, teacher)
    assert score_of(essay).is_stale
    work("score_class")
    assert machine_state(score_of(essay)) == ""
    assert not outcome_of(essay).corrected_since_marked


def test_two_proofreaders_do_not_overwrite_each_other(scanned, teacher):
    version = scanned[0].version
    proofread(scanned[0], version, "先に保存した。", {}, teacher)
    with pytest.raises(ClashError):
        proofread(scanned[0], version, "後から保存した。", {}, teacher)


def test_a_paper_is_blank_only_when_a_person_says_so(scanned, teacher, client_of):
    essay, client = scanned[0], client_of(teacher)
    line = {"cut": str(essay.cuts.get().token), "text": " ", "left": 0, "top": 0, "right": 0, "bottom": 0}
    form = {"version": essay.version, "lines": json.dumps([line])}
    assert "There is no text" in client.post(url("teacher:proofread", essay), form).text
    assert client.post(url("teacher:proofread", essay), form | {"blank": ""}).url == url(
        "teacher:proofread", scanned[1]
    )
    assert outcome_of(essay).status is Status.BLANK


def test_imported_papers_keep_their_answer_areas(scanned, stack):
    with pytest.raises(ClashError, match="取り込み済み"):
        draw_areas(stack, stack.revision, stack.samples, [answer_area(scanned[0].prompt)])
    assert scanned[0].cuts.exists()
