from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.marking.anchors import anchors_for, pin_anchor
from essaygrader.marking.decisions import decide
from essaygrader.marking.models import Assignment, Decision
from essaygrader.marking.outcomes import Status
from essaygrader.marking.rubric_changes import change_rubric
from tests.factories import add_essays, make_exam, make_prompt, rate
from tests.marking.helpers import as_posted, by_axis, consent, outcome_of, seat, url


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


@pytest.fixture
def marked(essays, raters):
    for rater in raters:
        rate(essays[0], rater, [5, 3, 3, 3], "良い")
        rate(essays[1], rater, 2)
    return essays[:2]


def edit(client, path, changes):
    formset = client.get(path).context["form"]
    data = {name: value for form in [formset.management_form, *formset] for name, value in as_posted(form).items()}
    return client.post(path, data | {f"axis-{name}": value for name, value in changes.items()})


def test_rewording_keeps_every_score_and_asks_nothing(client, exam, marked):
    changes = {"0-name": "読解", "0-levels": "５点：完全\r\n\r\n1 不十分"}
    assert edit(client, url("teacher:rubric", exam), changes).status_code == 302
    outcome = outcome_of(marked[0])
    assert (outcome.prompt.axes[0].name, outcome.prompt.axes[0].levels) == ("読解", {"5": "完全", "1": "不十分"})
    assert outcome.points == 14


def test_a_shorter_scale_names_the_marks_asks_and_reopens_only_those(client, exam, marked, raters, teacher):
    pin_anchor(marked[0], exam.axes[0], 5, "", teacher)
    question = edit(client, url("teacher:rubric", exam), {"0-high": 4, "0-levels": ""})
    assert [each.before.code for each in question.context["found"].essays if each.fates] == ["S0001"]
    assert outcome_of(marked[0]).status is Status.FINAL
    consent(client, question)
    assert [outcome_of(essay).status for essay in marked] == [Status.UNMARKED, Status.FINAL]
    assert seat(marked[0], raters[0]).work["comment"] == "良い"
    assert anchors_for(teacher, Prompt.objects.get()) == []


def test_removing_an_axis_asks_and_leaves_the_rest_confirmed(client, exam, marked):
    consent(client, edit(client, url("teacher:rubric", exam), {"0-DELETE": "on"}))
    assert outcome_of(marked[0]).final == {"logic": 3, "validity": 3, "writing": 3}


def test_a_reopened_decision_has_to_be_made_again(client, exam, marked, raters, teacher):
    decide(marked[1], by_axis(marked[1], 1, 1, 1, 1), "題意を外す", teacher)
    consent(client, edit(client, url("teacher:rubric", exam), {"4-name": "独創性", "4-low": 0, "4-high": 10}))
    marked[1].refresh_from_db()
    for rater in raters:
        rate(marked[1], rater, 2)
    assert outcome_of(marked[1]).status is Status.DISPUTED
    form = as_posted(client.get(url("rater:decide", marked[1])).context["form"])
    assert (form["score_logic"], form["reason"]) == (1, "題意を外す")


def test_a_prompt_can_have_its_own_rubric_and_give_it_up(client, exam, prompt, marked, teacher):
    path = url("teacher:prompt_rubric", prompt)
    edit(client, path, {"0-name": "読解"})
    change_rubric(exam, None, exam.axes[:2], teacher)
    assert len(outcome_of(marked[0]).final) == 4
    consent(client, client.post(path, {"revert": ""}))
    assert outcome_of(marked[0]).final == {"comprehension": 5, "logic": 3}


def test_the_question_gives_away_no_hidden_mark(client, teacher, raters):
    exam = make_exam(teacher, [teacher, raters[0]])
    [essay] = add_essays(make_prompt(exam), 1)
    rate(essay, raters[0], 5)
    question = edit(client, url("teacher:rubric", exam), {"0-high": 4, "0-levels": ""})
    assert (question.context["found"].essays, question.context["found"].workloads) == ([], [])
    assert "may be affected too" in question.text
    consent(client, question)
    assert not client.get(url("teacher:history", exam), {"action": "marks_refitted"}).context["rows"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"0-low": -1}, "greater than or equal to 0"),
        ({"0-low": 5}, "must be above the lowest"),
        ({"0-high": 4}, "5 is not on the scale"),
        ({"0-levels": "excellent"}, "Begin this line with its score"),
        ({"0-name": "A", "1-name": "A"}, "a name of its own"),
        ({"4-description": "no name"}, "required"),
        ({f"{n}-weight": 0 for n in range(4)}, "a weight above 0"),
        ({f"{n}-DELETE": "on" for n in range(4)}, "at least one axis"),
    ],
)
def test_a_bad_rubric_is_refused(client, exam, changes, message):
    assert message in edit(client, url("teacher:rubric", exam), changes).text
    before = exam.rubric
    exam.refresh_from_db()
    assert exam.rubric == before


AXES = st.builds(Axis, key=st.sampled_from("abc"), name=st.just(""), low=st.integers(0, 2), high=st.integers(3, 5))
RUBRICS = st.lists(AXES, min_size=1, unique_by=lambda axis: axis.key)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(RUBRICS, RUBRICS, st.randoms())
def test_stored_scores_fit_the_rubric_and_come_back_with_it(exam, essays, raters, teacher, first, second, random):
    essay = essays[0]
    change_rubric(exam, None, [replace(axis, name=axis.key) for axis in first], teacher)
    essay.refresh_from_db()
    given_scores = [random.choice(axis.scale) for axis in first]
    rate(essay, raters[0], given_scores)
    decide(essay, by_axis(essay, *given_scores), "理由", teacher)
    old = by_axis(essay, *given_scores)
    change_rubric(exam, None, second, teacher)
    kept = {axis.key: old[axis.key] for axis in second if old.get(axis.key) in axis.scale}
    assignment, decision = Assignment.objects.get(essay=essay, rater=raters[0]), Decision.objects.get()
    assert assignment.scores == decision.scores == (kept if len(kept) == len(second) else None)
    change_rubric(exam, None, first, teacher)
    assignment, decision = seat(essay, raters[0]), Decision.objects.get()
    assert (assignment.scores, assignment.draft, decision.scores, decision.draft) == (old, None, old, None)
