import pytest
from django.urls import reverse
from django.utils import timezone

from essaygrader.autoscore.signals import prompt_scored
from essaygrader.exams.essays import use_as_model_answer
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis, four_axes, stored
from essaygrader.history.models import Action, Event
from essaygrader.jobs.models import Job
from essaygrader.marking.models import Assignment, SecondReading
from essaygrader.marking.outcomes import Status
from essaygrader.results.agreement.readings_saved import estimate
from essaygrader.results.agreement.second_reading import call_second_raters, set_second_reader
from essaygrader.results.agreement.statistics import against_final, between_raters
from tests.factories import add_essays, make_exam, make_prompt, run_jobs
from tests.results.agreement.builders import loaded, mark, marked_class, sample_of, store_scores


@pytest.fixture
def exam(teacher, raters):
    """An audit share of 0, which the form does not allow, takes chance out of these tests."""
    return make_exam(teacher, raters, machine_reads_second=True, audit_percent=0)


def scored(prompt, essays, values, **more):
    store_scores(prompt, essays, values, **more)
    prompt_scored.send(Prompt, prompt=prompt)


def reasons(essays):
    stored = dict(SecondReading.objects.values_list("essay", "reasons"))
    return [stored.get(essay.pk) for essay in essays]


def statuses(prompt):
    return [outcome.status for outcome in loaded(prompt)[0]]


def test_a_second_person_is_called_from_a_gap_of_one_point_before_rounding(prompt):
    essays = add_essays(prompt, 4)
    mark(prompt, essays, [3, 3, 3])
    scored(prompt, essays, [3.99, 4, 2, 3])
    assert reasons(essays) == [[], ["gap"], ["gap"], None]
    assert statuses(prompt) == [Status.FINAL, Status.IN_PROGRESS, Status.IN_PROGRESS, Status.UNMARKED]
    assert [essay.assignments.count() for essay in essays] == [1, 2, 2, 1]
    mark(prompt, essays, [None, 2], seat=2)
    assert [outcome.means.get("logic") for outcome in loaded(prompt)[0]] == [3, 2.5, None, None]


@pytest.mark.parametrize(("score", "reason"), [({"uncertainty": 1.5}, "unsure"), ({"flags": ["off_topic"]}, "flag")])
def test_doubts_call_a_second_person_even_when_the_scores_agree(prompt, essays, score, reason):
    mark(prompt, essays, [3])
    scored(prompt, essays, [3], **score)
    assert reasons(essays)[0] == [reason]


def test_unsure_is_relative_to_the_scale(exam):
    prompt = make_prompt(exam, own_rubric=stored([Axis("all", "All", low=0, high=20, follows="comprehension")]))
    essays = add_essays(prompt, 1)
    mark(prompt, essays, [10])
    scored(prompt, essays, [10], uncertainty=1.5)
    assert reasons(essays) == [[]]


def test_a_decision_waits_for_a_settled_score_and_is_made_once(prompt):
    essays = add_essays(prompt, 2)
    mark(prompt, essays, [3, 3])
    scored(prompt, essays, [3, 5], is_provisional=True)
    scored(prompt, essays, [3, 5], essay_revision=0)
    assert reasons(essays) == [None, None]
    scored(prompt, essays, [3, 5])
    before = list(SecondReading.objects.values())
    scored(prompt, essays, [5, 3])
    assert list(SecondReading.objects.values()) == before
    assert reasons(essays) == [[], ["gap"]]


def test_a_changed_mark_is_checked_but_cannot_withdraw_a_call(prompt):
    essays = add_essays(prompt, 3)
    mark(prompt, essays, [3, 3, 1])
    scored(prompt, essays, [3.4, 3.4, 3.4])
    mark(prompt, essays, [1, 4, 3])
    scored(prompt, essays, [3.4, 3.4, 3.4])
    assert reasons(essays) == [["gap"], [], ["gap"]]


@pytest.mark.parametrize(
    "fields",
    [{"model_answers": []}, {"method": "wdmidf"}, {"own_rubric": stored([*four_axes(), Axis("own", "独創性")])}],
)
def test_a_prompt_that_the_machine_cannot_check_in_full_is_read_twice(exam, fields):
    prompt = make_prompt(exam, **fields)
    essays = add_essays(prompt, 2)
    mark(prompt, essays, [3, 3])
    run_jobs()
    assert reasons(essays) == [["unchecked"]] * 2


def test_short_essays_and_model_answers_are_read_twice(prompt, teacher):
    essays = add_essays(prompt, ["不明", "都市の気温が郊外より高くなる現象である。"])
    use_as_model_answer(essays[1], True, teacher)
    mark(prompt, essays, [1, 5])
    run_jobs()
    assert reasons(essays) == [["unchecked"]] * 2


def test_with_real_scoring_every_mark_is_decided_and_never_reaches_its_own_score(prompt):
    essays = add_essays(prompt, 12)
    mark(prompt, essays, [None, *[1, 2, 3, 4, 5] * 2])
    run_jobs()
    assert None not in reasons(essays)[1:11]
    before = loaded(prompt)[1]
    mark(prompt, essays, [5])
    run_jobs()
    assert SecondReading.objects.get(essay=essays[0]).basis["machine"] == before[essays[0].pk].values
    assert loaded(prompt)[1][essays[1].pk].values != before[essays[1].pk].values


def test_the_audit_is_drawn_among_all_essays_and_alone_measures_the_raters(prompt, exam, teacher):
    set_second_reader(exam, teacher, audit_percent=50)
    essays = add_essays(prompt, 120)
    mark(prompt, essays, [2, 4] * 60)
    scored(prompt, essays, [2, 1] * 60)
    found = reasons(essays)
    assert {tuple(each) for each in found} == {(), ("audit",), ("gap",), ("gap", "audit")}
    assert against_final(sample_of(prompt)).note

    # Second raters agree on the audited essays, and on no others.
    second = [(score if "audit" in why else 1) if why else None for score, why in zip([2, 4] * 60, found, strict=True)]
    mark(prompt, essays, second, seat=2)
    figure = between_raters(sample_of(prompt))
    assert (figure.n, figure.qwk) == (sum("audit" in why for why in found), 1)
    assert figure.note


def test_turning_it_on_midway_keeps_every_mark_and_every_opened_seat(teacher, raters):
    prompt = make_prompt(exam := make_exam(teacher, raters, audit_percent=0))
    essays = add_essays(prompt, 5)
    mark(prompt, essays, [3, 3, 3])
    mark(prompt, essays, [4, None, None, 3], seat=2)
    Assignment.objects.filter(essay=essays[1], seat=2).update(opened_at=timezone.now())
    Job.objects.all().delete()
    set_second_reader(exam, teacher, machine_reads_second=True)
    assert Job.objects.queued().exists()
    scored(prompt, essays, [3, 3, 3, 5, 3])
    assert reasons(essays) == [None, ["started"], [], ["gap"], None]
    assert [essay.assignments.count() for essay in essays] == [2, 2, 1, 2, 1]
    assert Assignment.objects.confirmed().count() == 5
    assert Event.objects.get(action=Action.EXAM_CHANGED).after == {"machine_reads_second": True}


def test_turning_it_off_keeps_decisions_and_seats_the_rest_twice(prompt, exam, teacher):
    essays = add_essays(prompt, 4)
    mark(prompt, essays, [3, 3, 3])
    scored(prompt, essays, [3, 5])
    set_second_reader(exam, teacher, machine_reads_second=False)
    assert [essay.assignments.count() for essay in essays] == [1, 2, 2, 2]
    assert statuses(prompt)[0] is Status.FINAL

    assert call_second_raters(exam, teacher, everything=True) == 1
    mark(prompt, essays, [3, 3, 4], seat=2)
    assert between_raters(sample_of(prompt)).n == 3


def test_essays_behind_a_failed_job_are_shown_and_can_be_sent_on(prompt, essays, exam, teacher, client_of):
    mark(prompt, essays, [3, 3])
    Job.objects.update(state=Job.State.FAILED, failure=Job.Failure.RESOURCE, error="No such model")
    client, url = client_of(teacher), reverse("teacher:second_reader", args=[exam.pk])
    page = client.get(url).text
    assert "Waiting for the machine" in page
    assert "No such model" in page
    assert "decide on a second reading: 2" in client.get(reverse("teacher:agreement", args=[exam.pk])).text
    page = client.post(reverse("teacher:call_raters", args=[exam.pk]), follow=True).text
    assert "Waiting for the machine" not in page
    assert reasons(essays)[:3] == [["teacher"], ["teacher"], None]
    assert Assignment.objects.filter(seat=2).count() == 2


def test_the_preview_counts_what_would_be_saved_and_what_would_change(teacher, raters):
    prompt = make_prompt(make_exam(teacher, raters))
    marked_class(prompt, [3, 3, 3, 3, 3, 3], [3, 4, 2, 5, 4, None], [3, 3, 3, 3, 4.5, 3])
    marked = sample_of(prompt).marked
    found = estimate(marked, machine_gap=1, audit_percent=25)
    assert (found.essays, found.passed, found.saved, found.changed, found.disputed) == (5, 4, 3, 1, 1)
    assert estimate(marked, machine_gap=2, audit_percent=25).changed == 2
