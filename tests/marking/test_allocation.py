from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from essaygrader.history.models import Action, Event
from essaygrader.marking.allocation import add_rater, allocate, reallocate, reassign, remove_rater
from essaygrader.marking.decisions import decide, withdraw_decision
from essaygrader.marking.lifecycle import change_settings
from essaygrader.marking.models import Assignment
from essaygrader.marking.outcomes import Status
from essaygrader.marking.piles import marking_to_do
from essaygrader.marking.policy import assignments_of
from tests.factories import add_essays, make_exam, make_prompt, make_user, rate
from tests.marking.helpers import by_axis, outcome_of, save, seat


def loads():
    return Counter(Assignment.objects.values_list("rater", flat=True))


@pytest.mark.parametrize(("people", "per_essay", "count"), [(3, 2, 31), (5, 2, 12), (4, 1, 35), (2, 2, 7)])
def test_essays_are_shared_evenly(teacher, people, per_essay, count):
    exam = make_exam(teacher, raters_per_essay=per_essay)
    add_essays(make_prompt(exam), ["答案の本文である。"] * count + [""])
    for number in range(people):
        add_rater(exam, make_user(f"rater-{number}"), teacher)
    assert len(loads()) == people
    assert loads().total() == count * per_essay
    assert max(loads().values()) - min(loads().values()) <= 1


def test_removing_a_rater_keeps_their_work_and_hands_on_the_rest(exam, essays, raters, teacher, client_of):
    leaver, newcomer = raters[0], make_user("newcomer")
    rate(essays[0], leaver, 4)
    save(client_of(leaver), seat(essays[1], leaver), by_axis(essays[1], 2), "draft", comment="途中")
    remove_rater(exam, leaver, teacher)
    add_rater(exam, newcomer, teacher)
    assert (loads()[leaver.pk], {loads()[raters[1].pk], loads()[newcomer.pk]}) == (1, {5, 6})
    assert outcome_of(essays[0]).marks[0].rater_id == leaver.pk
    assert Event.objects.get(action=Action.DRAFT_SET_ASIDE).before["comment"] == "途中"
    assert not assignments_of(leaver)


def test_reassigning_moves_only_unmarked_essays_and_lasts(teacher, raters):
    exam = make_exam(teacher, raters, raters_per_essay=1)
    add_essays(make_prompt(exam), 8)
    rate(raters[0].assignments.first().essay, raters[0], 3)
    assert reassign(exam, teacher, *raters, most=1).moved == 1
    assert reassign(exam, teacher, *raters).moved == 2
    moved = set(Assignment.objects.filter(rater=raters[1], revision=1).values_list("pk", flat=True))
    reallocate(exam)
    assert Assignment.objects.filter(pk__in=moved).count() == 3


def test_no_one_is_given_both_seats(exam, essays, raters, teacher):
    assert reassign(exam, teacher, *raters).moved == 0


def test_the_number_of_raters_can_change_midway(exam, essays, raters, teacher):
    rate(essays[0], raters[0], 3)
    Assignment.objects.update(opened_at=timezone.now())
    change_settings(exam, teacher, raters_per_essay=1)
    assert (loads().total(), outcome_of(essays[0]).status) == (6, Status.FINAL)
    change_settings(exam, teacher, raters_per_essay=2)
    assert (loads().total(), outcome_of(essays[0]).status) == (12, Status.IN_PROGRESS)


def test_an_essay_decided_beforehand_goes_to_no_rater(exam, essays, teacher):
    decide(essays[0], by_axis(essays[0], 5, 5, 5, 5), "見本", teacher)
    reallocate(exam)
    assert not essays[0].assignments.exists()
    withdraw_decision(essays[0], teacher)
    assert essays[0].assignments.count() == 2


def test_marking_to_do(exam, prompt, essays, raters, teacher, django_assert_num_queries):
    add_rater(exam, raters[0], teacher, settles_disputes=True)
    other = make_exam(teacher, raters)
    add_essays(make_prompt(other), 2)
    make_exam(teacher, raters, is_archived=True)
    rate(essays[0], raters[0], 1)
    rate(essays[0], raters[1], 5)
    Assignment.objects.filter(essay=essays[1]).update(is_held=True)
    with django_assert_num_queries(6):
        newer, older = marking_to_do(raters[0])
    assert (newer.exam, newer.left, newer.settles_disputes) == (other, 2, False)
    assert [(pile.prompt, pile.done, pile.total, pile.held) for pile in older.piles] == [(prompt, 1, 6, 1)]
    assert older.disputes == 1


def test_many_seats_are_made_in_one_statement(exam):
    prompt = make_prompt(exam)
    add_essays(prompt, ["答案の本文である。"] * 100)
    Assignment.objects.all().delete()
    with CaptureQueriesContext(connection) as queries:
        allocate(prompt)
    assert Assignment.objects.count() == 200
    assert sum(query["sql"].startswith('INSERT INTO "marking_assignment"') for query in queries) == 1
