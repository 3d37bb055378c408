import pytest
from django.urls import reverse

from essaygrader.exams.essays import save_essays
from essaygrader.marking.allocation import add_rater, remove_rater
from essaygrader.marking.decisions import decide
from essaygrader.marking.models import Decision, Deduction
from essaygrader.marking.outcomes import Status
from tests.factories import add_essays, make_exam, make_prompt, make_user, rate, run_jobs
from tests.marking.helpers import as_posted, by_axis, outcome_of, save, seat, url


@pytest.fixture
def client(client_of, teacher):
    return client_of(teacher)


@pytest.fixture
def disputed(essays, raters):
    rate(essays[0], raters[0], [5, 3, 3, 3], "よく書けている")
    rate(essays[0], raters[1], [2, 3, 3, 3])
    return essays[0]


def filled_in(client, path):
    return as_posted(client.get(path).context["form"]) | {"score_comprehension": 4, "reason": "中間が妥当"}


def test_a_third_reader_decides_blind_and_only_disputes(client_of, exam, essays, disputed, raters, teacher):
    reader = make_user("reader")
    add_rater(exam, reader, teacher, marks_essays=False, settles_disputes=True)
    client, path = client_of(reader), url("rater:third_reading", disputed.assignments.get(seat=1).token)
    queue, page = client.get(url("rater:disputes", exam)).text, client.get(path).text
    assert path in queue
    assert "よく書けている" in page
    assert not [word for word in ("S000", "受験者", "rater-1", "/essays/") if word in queue + page]
    client.post(path, filled_in(client, path))
    assert outcome_of(disputed).final == by_axis(disputed, 4, 3, 3, 3)
    assert outcome_of(disputed).in_statistics
    assert not Decision.objects.get().decider_was_rater
    assert client.get(url("rater:third_reading", seat(essays[1], raters[0]).token)).url == url("rater:disputes", exam)


def test_the_record_shows_a_decider_who_was_one_of_the_two(client_of, exam, disputed, raters, teacher):
    add_rater(exam, raters[0], teacher, settles_disputes=True)
    client, path = client_of(raters[0]), url("rater:third_reading", seat(disputed, raters[0]).token)
    client.post(path, filled_in(client, path))
    assert "Decided by one of its raters" in client_of(teacher).get(url("teacher:history", exam)).text


def test_a_decision_needs_a_reason_and_the_marks_as_they_stand(client, disputed, raters):
    path = url("rater:decide", disputed)
    data = filled_in(client, path)
    assert client.post(path, data | {"reason": " "}).status_code == 200
    rate(disputed, raters[1], 1)
    refusal = client.post(path, data)
    assert "changed meanwhile" in refusal.text
    assert not Decision.objects.exists()
    client.post(path, as_posted(refusal.context["form"]))
    assert Decision.objects.get().reason == "中間が妥当"


def test_a_decision_beside_the_machines_score_is_recorded_as_such(client, prompt, essays):
    prompt.method = "wdmidf"
    prompt.save()
    save_essays(prompt, {essays[1].student: "都市の気温が郊外より高くなる。"}, prompt.exam.teachers.get())
    run_jobs()
    assert 'name="beside_machine"' in client.get(reverse("teacher:essay", args=[essays[0].pk])).text
    scores = {f"score_{axis.key}": 3 for axis in prompt.axes}
    path = url("rater:decide", essays[0])
    client.post(path, filled_in(client, path) | scores | {"beside_machine": ""})
    assert not outcome_of(essays[0]).in_statistics


def test_a_teacher_cannot_reach_the_marks_of_an_essay_they_have_yet_to_mark(client, client_of, teacher, raters):
    exam = make_exam(teacher, [teacher, raters[0]])
    [essay] = add_essays(make_prompt(exam), 1)
    rate(essay, raters[0], 5)
    save(client_of(raters[0]), seat(essay, raters[0]), {}, "hold", comment="五点でよいか")
    assert client.get(url("rater:decide", essay)).status_code == 404
    assert {
        client.post(url(name, essay)).status_code for name in ("rater:decide", "teacher:send_back", "teacher:anchor")
    } == {404}
    assert "五点" not in client.get(url("rater:disputes", exam)).text


def test_a_corrected_essay_is_listed_until_its_marks_are_kept(client, exam, prompt, disputed, teacher):
    save_essays(prompt, {disputed.student: "訂正した本文である。"}, teacher)
    assert url("teacher:keep_marks", disputed) in client.get(url("rater:disputes", exam)).text
    client.post(url("teacher:keep_marks", disputed))
    assert url("teacher:keep_marks", disputed) not in client.get(url("rater:disputes", exam)).text
    assert len(outcome_of(disputed).marks) == 2


def test_sending_back_reopens_marks_and_replaces_a_rater_who_left(client, exam, disputed, raters, teacher):
    decide(disputed, by_axis(disputed, 3, 3, 3, 3), "中間", teacher)
    remove_rater(exam, raters[1], teacher)
    newcomer = make_user("newcomer")
    add_rater(exam, newcomer, teacher)
    client.post(url("teacher:send_back", disputed))
    assert outcome_of(disputed).status is Status.UNMARKED
    assert (
        seat(disputed, raters[0]).draft.items()
        >= {"scores": by_axis(disputed, 5, 3, 3, 3), "comment": "よく書けている"}.items()
    )
    assert {each.rater for each in disputed.assignments.all()} == {raters[0], newcomer}
    assert disputed.mark_revisions.count() == 2


@pytest.mark.parametrize("data", [{"points": 2}, *({"points": bad, "reason": "字数"} for bad in (-1, 21, "nan", "x"))])
def test_a_bad_deduction_is_refused_with_a_message(client, essays, data):
    assert 'class="notice error"' in client.post(url("teacher:deduct", essays[0]), data, follow=True).text
    assert not Deduction.objects.exists()


def test_deductions_and_anchors_can_be_taken_back(client, essays):
    client.post(url("teacher:deduct", essays[0]), {"points": "1.5", "reason": "字数超過"})
    client.post(url("teacher:anchor", essays[0]), {"level": "logic:4"})
    assert (outcome_of(essays[0]).deduction, essays[0].anchors.get().level) == (1.5, 4)
    client.post(url("teacher:deduct", essays[0]), {"points": "0"})
    client.post(url("teacher:anchor", essays[0]), {"unpin": "logic"})
    assert (outcome_of(essays[0]).deduction, essays[0].anchors.count()) == (None, 0)
