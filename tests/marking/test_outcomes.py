from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from essaygrader.exams.essays import save_essays
from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.rubric import Axis, stored
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.decisions import decide, deduct
from essaygrader.marking.lifecycle import lock_exam
from essaygrader.marking.outcomes import Mark, Outcome, Status, total_points
from essaygrader.marking.rubric_changes import change_rubric
from essaygrader.marking.visible import load_outcomes
from tests.factories import add_essays, make_exam, make_prompt, rate
from tests.marking.helpers import by_axis, outcome_of


def test_an_essay_is_final_once_both_raters_are_close(essays, raters):
    assert outcome_of(essays[0]).status is Status.UNMARKED
    rate(essays[0], raters[0], [2, 3, 4, 5])
    assert (outcome_of(essays[0]).status, outcome_of(essays[0]).points) == (Status.IN_PROGRESS, None)
    rate(essays[0], raters[1], [3, 3, 5, 5])
    outcome = outcome_of(essays[0])
    assert (outcome.final, outcome.points) == (by_axis(essays[0], 3, 3, 5, 5), 15)


def test_a_gap_on_any_axis_leaves_no_final_score_until_a_decision(essays, raters, teacher):
    rate(essays[0], raters[0], [3, 3, 3, 1])
    rate(essays[0], raters[1], 3)
    outcome = outcome_of(essays[0])
    assert (outcome.status, outcome.final, outcome.points) == (Status.DISPUTED, {}, None)
    decide(essays[0], by_axis(essays[0], 3, 3, 3, 2), "誤字", teacher)
    assert outcome_of(essays[0]).points == 11


def test_totals_use_weights_points_and_deductions(exam, raters, teacher):
    change_rubric(exam, None, [replace(exam.axes[0], weight=2), *exam.axes[1:]], teacher)
    exam.refresh_from_db()
    first, second = make_prompt(exam, points=50), make_prompt(exam)
    [essay], [blank] = add_essays(first, 1), add_essays(second, [""])
    rate(essay, raters[0], [5, 3, 3, 3])
    assert total_points(load_outcomes([first, second], teacher), [first, second]) is None
    rate(essay, raters[1], [4, 3, 3, 3])
    deduct(essay, 1.5, "字数超過", teacher)
    assert (outcome_of(blank).status, outcome_of(blank).points) == (Status.BLANK, 0)
    assert total_points(load_outcomes([first, second], teacher), [first, second]) == 18 / 25 * 50 - 1.5
    assert total_points([outcome_of(essay)], [first, second]) is None


def test_the_marks_of_an_essay_corrected_to_blank_no_longer_count(essays, prompt, raters, teacher):
    rate(essays[0], raters[0], 5)
    save_essays(prompt, {essays[0].student: ""}, teacher)
    outcome = outcome_of(essays[0])
    assert (outcome.status, outcome.marks, outcome.points) == (Status.BLANK, [], 0)


def test_a_teacher_who_marks_sees_nothing_before_their_own_mark(teacher, raters):
    exam = make_exam(teacher, raters[:1])
    add_rater(exam, teacher, teacher)
    essays = add_essays(make_prompt(exam), 2)
    for essay in essays:
        rate(essay, raters[0], 5)
    rate(essays[0], teacher, 5)
    assert len(outcome_of(essays[0], teacher).marks) == 2
    assert (outcome_of(essays[1], teacher).status, outcome_of(essays[1], teacher).marks) == (Status.HIDDEN, [])
    lock_exam(exam, teacher)
    assert outcome_of(essays[1], teacher).marks


def test_a_lone_teacher_still_sees_an_essay_that_they_decided_instead_of_marking(teacher, client_of):
    prompt = make_prompt(make_exam(teacher, [teacher], mode="weekly"))
    [essay] = add_essays(prompt, 1)
    client_of(teacher).get(f"/prompts/{prompt.pk}/mark/", follow=True)
    decide(essay, {"overall": 4}, "口頭で確認", teacher)
    assert outcome_of(essay, teacher).final == {"overall": 4}


@st.composite
def marked(draw):
    lows = draw(st.lists(st.integers(0, 3), min_size=1, max_size=4))
    axes = [
        Axis(str(n), "", "", low, low + draw(st.integers(1, 20)), draw(st.integers(1, 5))) for n, low in enumerate(lows)
    ]
    prompt = Prompt(exam=Exam(rubric=stored(axes)), points=draw(st.none() | st.integers(0, 200)))
    marks = [
        Mark(seat, seat, {axis.key: draw(st.sampled_from(axis.scale)) for axis in axes}, "", False, 1)
        for seat in (1, 2)
    ]
    deduction = draw(st.none() | st.integers(0, 50))
    return Outcome(prompt, 1, 1, "", "", 50, 1, False, deduction=deduction, status=Status.FINAL, marks=marks)


@given(marked())
def test_points_stay_within_the_prompts_and_favour_neither_seat(outcome):
    assert 0 <= outcome.points <= outcome.prompt.full_points + 1e-9
    assert replace(outcome, marks=outcome.marks[::-1]).points == pytest.approx(outcome.points)
    assert all(0 <= outcome.final[key] - mean <= 0.5 for key, mean in outcome.means.items())
