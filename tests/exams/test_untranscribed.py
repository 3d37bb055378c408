"""A paper with no text, or with the machine's unchecked reading, is marked like any other."""

import pytest

from essaygrader.exams.essays import save_essays
from essaygrader.exams.models import Essay
from essaygrader.marking.models import SecondReading
from essaygrader.marking.outcomes import Status
from essaygrader.marking.piles import piles_of
from essaygrader.results.rows import load_rows
from tests.factories import ANSWERS, add_essays, make_exam, make_prompt, rate, run_jobs
from tests.marking.helpers import outcome_of, seat, url

TEXT = ANSWERS[0]["text"]


def test_a_paper_with_no_text_awaits_its_marks_and_is_never_worth_0(prompt, raters):
    paper, blank = add_essays(prompt, [None, ""])
    assert (outcome_of(paper).status, outcome_of(paper).points) == (Status.UNMARKED, None)
    assert (outcome_of(blank).status, outcome_of(blank).points) == (Status.BLANK, 0)
    assert [pile.left for pile in piles_of(raters[0], [prompt])] == [1]
    for rater in raters:
        rate(paper, rater, 4)
    outcome = outcome_of(paper)
    assert (outcome.status, outcome.points, outcome.in_statistics) == (Status.FINAL, 16, True)


def test_pages_say_that_it_is_not_transcribed(prompt, teacher, raters, client_of):
    [paper] = add_essays(prompt, [None])
    run_jobs()
    pages = [
        client_of(teacher).get(url("teacher:essay", paper)),
        client_of(teacher).get(url("teacher:essays", prompt)),
        client_of(raters[0]).get(url("rater:mark", seat(paper, raters[0]).token)),
    ]
    for page in pages:
        assert "Not transcribed" in page.text
        assert "left this blank" not in page.text


def test_an_empty_cell_does_not_make_it_blank(prompt, teacher):
    [paper] = add_essays(prompt, [None])
    save_essays(prompt, {paper.student: ""}, teacher)
    assert not outcome_of(paper).is_transcribed


def test_its_first_text_leaves_the_marks_current_and_a_correction_does_not(prompt, teacher, raters):
    [paper] = add_essays(prompt, [None])
    rate(paper, raters[0], 4)
    save_essays(prompt, {paper.student: TEXT}, teacher)
    assert not outcome_of(paper).corrected_since_marked
    save_essays(prompt, {paper.student: TEXT + "以上。"}, teacher)
    assert outcome_of(paper).corrected_since_marked


def test_no_length_limit_applies_to_an_unchecked_text(exam, teacher):
    prompt = make_prompt(exam, max_characters=10)
    unchecked, _checked = add_essays(prompt, [TEXT, TEXT])
    Essay.objects.filter(pk=unchecked.pk).update(is_unchecked=True)
    assert [row.length_fault for row in load_rows(prompt, teacher)] == ["", "over"]
    assert [essay.length_fault for essay in prompt.essays.order_by("pk")] == ["", "over"]


@pytest.mark.parametrize("text", [None, TEXT])
def test_the_machine_is_no_second_reader_without_a_checked_text(teacher, raters, text):
    prompt = make_prompt(make_exam(teacher, raters, machine_reads_second=True, machine_gap=9, audit_percent=0))
    [paper] = add_essays(prompt, [text])
    prompt.essays.update(is_unchecked=text is not None)
    rate(paper, paper.assignments.get().rater, 3)
    run_jobs()
    assert SecondReading.objects.get().reasons == ["unchecked"]
    assert paper.assignments.count() == 2
