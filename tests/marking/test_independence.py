"""A mark given after seeing another score is never independent, and who marked first stays as it was."""

import pytest

from essaygrader.marking.allocation import add_rater, remove_rater
from essaygrader.marking.anchors import pin_anchor
from essaygrader.marking.decisions import send_back
from essaygrader.marking.drafts import Showing, note_shown
from essaygrader.marking.lifecycle import lock_exam, unlock_exam
from essaygrader.marking.models import Assignment
from essaygrader.results.agreement.second_reading import set_second_reader
from tests.factories import add_essays, make_exam, make_prompt, make_user, rate, run_jobs
from tests.marking.helpers import consent, outcome_of, seat, url


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


@pytest.fixture
def shared(teacher, raters):
    """An essay that the teacher marks with one other rater."""
    return add_essays(make_prompt(make_exam(teacher, [teacher, raters[0]])), 1)[0]


@pytest.mark.parametrize("page", ["teacher:essay", "rater:decide", "teacher:history", "teacher:sheets"])
def test_a_mark_changed_after_seeing_the_other_is_not_independent(client, teacher, raters, shared, page):
    rate(shared, raters[0], 5)
    rate(shared, teacher, 2)
    client.get(url(page, shared if page in ("teacher:essay", "rater:decide") else shared.prompt.exam))
    rate(shared, teacher, 2, "A note alone changes nothing.")
    assert outcome_of(shared).in_statistics
    rate(shared, teacher, 5)
    assert not outcome_of(shared).in_statistics


def test_correcting_a_slip_without_looking_stays_independent(client, teacher, raters, shared):
    rate(shared, raters[0], 5)
    client.get(url("teacher:essays", shared.prompt))
    rate(shared, teacher, 2)
    client.get(url("home"))
    rate(shared, teacher, 4)
    assert outcome_of(shared).in_statistics


def test_a_mark_changed_to_an_anchors_level_is_not_independent(client_of, exam, teacher, raters, essays):
    rate(essays[0], raters[0], 2)
    pin_anchor(essays[0], exam.axes[0], 5, "", teacher)
    client_of(raters[0]).get(url("rater:mark", seat(essays[1], raters[0]).token))
    rate(essays[0], raters[0], 5)
    assert outcome_of(essays[0]).saw_marks


def test_a_lock_is_no_way_to_look_first(client, teacher, raters, shared):
    rate(shared, raters[0], 5)
    lock_exam(shared.prompt.exam, teacher)
    client.get(url("teacher:essays", shared.prompt))
    unlock_exam(shared.prompt.exam, teacher, "続き")
    rate(shared, teacher, 5)
    assert outcome_of(shared).saw_marks


def test_a_teacher_who_has_read_the_machines_scores_is_told_before_they_mark(client, teacher):
    exam = make_exam(teacher, raters_per_essay=1)
    [essay] = add_essays(make_prompt(exam), 1)
    run_jobs()
    client.get(url("teacher:essays", essay.prompt))
    question = client.post(url("teacher:mark_too", exam))
    assert "not as independent" in question.text
    consent(client, question)
    rate(essay, teacher, 3)
    assert outcome_of(essay).is_assisted


def test_a_new_seat_goes_to_someone_who_has_not_seen_the_marks(client, exam, prompt, teacher, raters, essays):
    for essay in essays:
        for rater in raters:
            rate(essay, rater, 3)
    client.get(url("teacher:essays", prompt))
    fresh = make_user("fresh")
    for user in (teacher, fresh):
        add_rater(exam, user, teacher)
    remove_rater(exam, raters[0], teacher)
    for essay in essays:
        send_back(essay, teacher)
    assert (fresh.assignments.count(), teacher.assignments.count()) == (len(essays), 0)


def test_the_record_keeps_the_name_that_a_rater_had(client, exam, raters, essays):
    rate(essays[0], raters[0], 3)
    raters[0].name = "別人"
    raters[0].save()
    pages = [
        url("teacher:history", exam),
        url("teacher:essay", essays[0]),
        url("teacher:download", exam, "ratings", "csv"),
    ]
    for page in pages:
        assert ("rater-1" in client.get(page).text, "別人" in client.get(page).text) == (True, False)


def test_whoever_marks_first_is_rater_1_where_the_machine_reads_second(exam, teacher, raters, essays):
    for each in Assignment.objects.all():
        note_shown(Showing(each, False))
    rate(essays[0], raters[1], 3)
    set_second_reader(exam, teacher, machine_reads_second=True)
    rate(essays[1], raters[1], 3)
    assert [seat(essay, raters[1]).seat for essay in essays[:3]] == [1, 1, 2]


def test_a_rater_is_not_told_that_they_have_finished_while_second_readings_may_come(
    client_of, exam, prompt, teacher, raters, essays
):
    set_second_reader(exam, teacher, machine_reads_second=True)
    for mine in raters[0].assignments.all():
        rate(mine.essay, raters[0], 3)
    for page in (url("home"), url("rater:pile", prompt)):
        assert "Done for now" in client_of(raters[0]).get(page).text


def test_a_teacher_who_marks_is_told_how_many_second_readings_wait(client, teacher, raters):
    exam = make_exam(teacher, [teacher, raters[0]], machine_reads_second=True, audit_percent=100)
    add_essays(make_prompt(exam), 4)
    for theirs in raters[0].assignments.all():
        rate(theirs.essay, raters[0], 3)
    run_jobs()
    page = client.get(url("teacher:second_reader", exam))
    assert (page.context["calls"].to_read, page.context["reasons"]) == (2, [])
    assert "counted below" in page.text
