"""Three or four raters to an essay."""

from collections import Counter

import pytest

from essaygrader.exams.models import Prompt
from essaygrader.marking.lifecycle import change_settings
from essaygrader.marking.models import Assignment
from essaygrader.marking.outcomes import Status
from tests.factories import add_essays, make_exam, make_user, rate
from tests.marking.helpers import outcome_of, url
from tests.marking.test_calibration import SCHEME
from tests.results.helpers import read_csv


@pytest.fixture
def raters(db):
    return [make_user(f"rater-{number}") for number in range(1, 6)]


@pytest.fixture
def exam(teacher, raters):
    return make_exam(teacher, raters, raters_per_essay=3)


def mark(essay, *scores):
    for seat, given in zip(essay.assignments.order_by("seat"), scores, strict=False):
        rate(essay, seat.rater, given)
    return outcome_of(essay)


def test_seats_are_shared_evenly_and_follow_the_setting(exam, teacher, prompt):
    add_essays(prompt, 10)
    for count in (3, 4, 2):
        change_settings(exam, teacher, raters_per_essay=count)
        assert list(Counter(Assignment.objects.values_list("rater", flat=True)).values()) == [2 * count] * 5


def test_the_final_score_is_the_mean_of_all_and_the_gap_is_the_highest_less_the_lowest(essays):
    assert mark(essays[0], 1, 5).status is Status.IN_PROGRESS
    assert mark(essays[1], 3, 2, 4).status is Status.DISPUTED
    agreed = mark(essays[2], 3, 4, 3)
    assert (agreed.points, set(agreed.final.values())) == (pytest.approx(40 / 3), {3})


def test_key_points_are_averaged_and_compared_on_the_total(prompt):
    Prompt.objects.update(own_scheme=SCHEME)
    first, second = add_essays(Prompt.objects.get(), 2)
    assert mark(first, [2, 0], [1, 2], [0, 2]).points == pytest.approx(8 / 3)
    assert mark(second, [2, 0], [2, 2], [2, 0]).status is Status.DISPUTED


def test_a_key_point_that_most_raters_gave_is_not_shown_as_missed(client_of, teacher, prompt):
    Prompt.objects.update(own_scheme=SCHEME, key_points=[each["description"] for each in SCHEME["key_points"]])
    mark(add_essays(Prompt.objects.get(), 1)[0], [2, 0], [2, 0], [0, 2])
    missed = client_of(teacher).get(url("teacher:essays", prompt)).context["missed"]
    assert [(each.missing, each.partly, len(each.examples)) for each in missed] == [(1, 0, 1), (0, 0, 0)]


def test_every_raters_ticks_are_exported_as_signs(client_of, exam, teacher, prompt):
    Prompt.objects.update(own_scheme=SCHEME)
    mark(add_essays(Prompt.objects.get(), 1)[0], [2, 0], [1, 2], [0, 2])
    [row] = read_csv(client_of(teacher).get(url("teacher:download", exam, "full", "csv")))
    assert [row[f"Key point 1 Rater {seat}"] for seat in (1, 2, 3)] == ["○", "△", "×"]


def test_asking_for_a_further_rater_keeps_the_marks_and_waits_for_theirs(exam, teacher, essays):
    mark(essays[0], 3, 3, 3)
    change_settings(exam, teacher, raters_per_essay=4)
    essays[0].prompt.exam.refresh_from_db()
    outcome = outcome_of(essays[0])
    assert (outcome.status, len(outcome.marks), len(outcome.awaited)) == (Status.IN_PROGRESS, 3, 1)


def test_pages_and_exports_have_every_rater(client_of, exam, teacher, prompt, essays):
    for number, essay in enumerate(essays):
        mark(essay, 1 + number % 4, 1 + number % 4, 2 + number % 4)
    client = client_of(teacher)

    def exported(kind):
        return read_csv(client.get(url("teacher:download", exam, kind, "csv")))

    row, axis = exported("full")[0], prompt.axes[0].name
    assert [row[f"{axis} Rater {seat}"] for seat in (1, 2, 3)] == ["1", "1", "2"]
    assert row["Rater 3 Name"] == str(essays[0].assignments.get(seat=3).rater)
    assert {row["Role"] for row in exported("ratings")} == {"Rater 1", "Rater 2", "Rater 3"}
    exact = {row["Scores compared"]: row["Exact agreement"] for row in exported("statistics")}
    assert [float(exact[pair]) for pair in ("First and second rater", "Raters 1 and 3", "Raters 2 and 3")] == [1, 0, 0]
    for page in (url("teacher:essays", prompt), url("teacher:essay", essays[0]), url("rater:decide", essays[0])):
        assert "Rater 3" in client.get(page).text
    assert "Raters 2 and 3" in client.get(url("teacher:prompt_agreement", prompt)).text
