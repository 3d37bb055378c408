"""A change says beforehand what it will do to marks, does just that, and deletes none."""

from dataclasses import replace

import pytest

from essaygrader.exams.models import Exam, Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.history.models import Action, Event
from essaygrader.marking.allocation import add_rater, reassign, remove_rater
from essaygrader.marking.consequences import Fate, attempt
from essaygrader.marking.decisions import send_back
from essaygrader.marking.models import Assignment
from essaygrader.marking.outcomes import Status
from essaygrader.marking.rubric_changes import change_rubric
from essaygrader.pages.teacher.next_steps import standings
from tests.factories import add_essays, make_user, rate
from tests.marking.helpers import as_posted, by_axis, consent, outcome_of, save, seat, url

EXTRA = Axis("extra", "独創性")


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


@pytest.fixture
def essay(prompt, raters):
    [essay] = add_essays(prompt, 1)
    rate(essay, raters[0], 4, "ボーダーか。")
    rate(essay, raters[1], 3)
    return essay


def preview(exam, teacher, axes):
    return attempt(exam, teacher, lambda: change_rubric(exam, None, axes, teacher))


def test_a_preview_leaves_nothing_behind(exam, teacher, essay):
    events, seats = Event.objects.count(), list(Assignment.objects.values())
    assert preview(exam, teacher, [*exam.axes, EXTRA]).essays
    assert (Event.objects.count(), list(Assignment.objects.values())) == (events, seats)
    assert Exam.objects.get().rubric == exam.rubric


def test_the_mark_of_a_rater_who_left_outlasts_a_new_axis_and_counts_again_without_it(
    client, exam, teacher, raters, essay
):
    add_rater(exam, make_user("successor"), teacher)
    remove_rater(exam, raters[0], teacher)
    [change] = preview(exam, teacher, [*exam.axes, EXTRA]).essays
    assert change.fates == [("rater-1", Fate.SET_ASIDE), ("rater-2", Fate.REOPENED)]
    change_rubric(exam, None, [*exam.axes, EXTRA], teacher)
    assert "ボーダーか。" in client.get(url("teacher:essay", essay)).text
    change_rubric(exam, None, exam.axes, teacher)
    outcome = outcome_of(essay)
    assert (outcome.points, outcome.awaited, outcome.marks[0].comment) == (14, [], "ボーダーか。")
    assert not Assignment.objects.to_do().exists()


def test_sending_back_keeps_the_mark_of_a_rater_who_left_on_record(client, exam, teacher, raters, essay):
    remove_rater(exam, raters[0], teacher)
    send_back(essay, teacher)
    change_rubric(exam, None, exam.axes[:3], teacher)
    assert outcome_of(essay).status is Status.UNMARKED
    assert "ボーダーか。" in client.get(url("teacher:essay", essay)).text


def test_an_axis_removed_from_reopened_marks_is_asked_about_and_keeps_its_scores(exam, teacher, essay):
    change_rubric(exam, None, [*exam.axes, EXTRA], teacher)
    [change] = preview(exam, teacher, [*exam.axes[1:], EXTRA]).essays
    assert {fate for _author, fate in change.fates} == {Fate.NARROWED}
    change_rubric(exam, None, [*exam.axes[1:], EXTRA], teacher)
    change_rubric(exam, None, exam.axes, teacher)
    assert outcome_of(essay).points == 14


@pytest.mark.parametrize(("fields", "points"), [({"weight": 2}, 17.5), ({"high": 10}, 14)])
def test_a_weight_or_a_longer_scale_shows_whose_points_change(exam, teacher, essay, fields, points):
    [change] = preview(exam, teacher, [replace(exam.axes[0], **fields), *exam.axes[1:]]).essays
    assert (change.changes_points, change.after.points, change.after.prompt.full_points) == (True, points, 25)


def test_a_smaller_gap_shows_who_goes_to_a_third_reading(client, exam, essay):
    path = url("teacher:settings", exam)
    question = client.post(path, as_posted(client.get(path).context["form"]) | {"dispute_gap": 1})
    assert "S0001" in question.text
    assert outcome_of(essay).status is Status.FINAL
    consent(client, question)
    assert outcome_of(essay).status is Status.DISPUTED


def test_new_points_for_a_prompt_are_asked_about(client, prompt, essay):
    path = url("teacher:edit_prompt", prompt)
    form = as_posted(client.get(path).context["form"])
    question = client.post(path, form | {"points": 100})
    assert "14 / 20 → <b>70 / 100" in question.text
    consent(client, question)
    assert (outcome_of(essay).points, Prompt.objects.get().model_answers) == (70, prompt.model_answers)


def test_agreement_to_an_older_preview_is_not_enough(client, exam, raters, essay):
    path = url("teacher:settings", exam)
    question = client.post(path, as_posted(client.get(path).context["form"]) | {"dispute_gap": 1})
    other = add_essays(essay.prompt, 2)[1]
    rate(other, raters[0], 1)
    rate(other, raters[1], 2)
    again = consent(client, question)
    assert ("S0002" in again.text, Exam.objects.get().dispute_gap) == (True, 2)
    assert consent(client, again).status_code == 302


def test_a_change_that_was_not_confirmed_is_told_before_a_lock_and_never_shown_as_the_mark(
    client, client_of, exam, teacher, raters, essay
):
    rater = client_of(raters[0])
    save(rater, seat(essay, raters[0]), by_axis(essay, 1, 1, 1, 1), intent="hold")
    assert "not confirmed again" in standings([exam], teacher)[0].next_step.text
    question = client.post(url("teacher:lock", exam))
    assert question.context["found"].essays[0].fates == [("rater-1", Fate.DRAFT_SET_ASIDE)]
    consent(client, question)
    stored = rater.get(url("rater:mark", seat(essay, raters[0]).token)).context["state"]["stored"]
    assert (set(stored["scores"].values()), stored["isConfirmed"]) == ({4}, True)
    assert Event.objects.get(action=Action.DRAFT_SET_ASIDE).before["scores"][0][1] == 1


def test_reassigning_all_leaves_none_behind_if_anyone_can_take_them(exam, prompt, teacher, raters):
    add_essays(prompt, 12)
    successor = make_user("successor")
    add_rater(exam, successor, teacher)
    moved, passed_on, stayed = reassign(exam, teacher, raters[0], successor)
    assert (moved + passed_on, stayed, passed_on > 0) == (8, 0, True)
    assert not raters[0].assignments.exists()


def test_the_screen_is_loaded_afresh_after_an_axis_is_renamed(client_of, exam, teacher, raters, essays):
    rater, mine = client_of(raters[0]), seat(essays[0], raters[0])
    layout = rater.get(url("rater:mark", mine.token)).context["state"]["layout"]
    assert save(rater, mine, by_axis(essays[0], 3, 3, 3, 3)).json()["next"]["state"]["layout"] == layout
    change_rubric(exam, None, [replace(exam.axes[0], name="読解"), *exam.axes[1:]], teacher)
    answer = save(rater, seat(essays[1], raters[0]), by_axis(essays[1], 3, 3, 3, 3))
    assert answer.json()["next"]["state"]["layout"] != layout
