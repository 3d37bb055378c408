import pytest
from django.urls import reverse
from django.utils import timezone

from essaygrader.exams.essays import save_essays
from essaygrader.history.models import Action, Event
from essaygrader.marking.anchors import pin_anchor
from essaygrader.marking.decisions import decide
from essaygrader.marking.lifecycle import lock_exam
from essaygrader.marking.models import Assignment, MarkRevision, Phrase
from tests.factories import add_essays, make_exam, make_prompt, rate, run_jobs
from tests.marking.helpers import by_axis, outcome_of, save, seat, url


@pytest.fixture
def client(client_of, raters):
    return client_of(raters[0])


@pytest.fixture
def assignment(essays, raters):
    return seat(essays[0], raters[0])


@pytest.fixture
def scores(essays):
    return by_axis(essays[0], 1, 2, 3, 4)


def test_nothing_sent_to_a_rater_names_a_student_or_another_mark(client, prompt, essays, raters, assignment, scores):
    for essay in essays:
        rate(essay, raters[1], 5, "相手のコメント")
    run_jobs()
    responses = [
        client.get(url("rater:start", prompt), follow=True),
        save(client, assignment, scores),
        client.get(url("rater:pile", prompt)),
    ]
    for response in responses:
        sent = str(response.json()) if "json" in response["Content-Type"] else response.text
        assert not [
            word for word in ("S000", "受験者", "相手の", raters[1].username, 'class="suggestion') if word in sent
        ]
    assert responses[1].json()["next"]["state"]["suggested"] == {}
    assert not Assignment.objects.filter(assisted=True)


def test_each_rater_has_an_order_of_their_own(prompt, raters):
    add_essays(prompt, 20)
    orders = [list(rater.assignments.order_by("token").values_list("essay", flat=True)) for rater in raters]
    assert orders[0] != orders[1] != sorted(orders[1])


def test_a_draft_counts_for_nothing_until_it_is_confirmed(client, assignment, scores):
    save(client, assignment, scores, "draft")
    assert not outcome_of(assignment.essay).marks
    assignment.refresh_from_db()
    following = save(client, assignment, scores, comment="一行目\r\n二行目").json()["next"]
    assert outcome_of(assignment.essay).marks[0][2:4] == (scores, "一行目\n二行目")
    assert Assignment.objects.get(opened_at__isnull=False).token.hex in following["state"]["url"].replace("-", "")


def test_changing_a_mark_keeps_the_old_one_until_the_new_is_confirmed(client, assignment, scores):
    save(client, assignment, scores)
    for changed, has_draft in (({**scores, "logic": 5}, True), (scores, False)):
        assignment.refresh_from_db()
        save(client, assignment, changed, "draft")
        assignment.refresh_from_db()
        assert (assignment.scores, bool(assignment.draft)) == (scores, has_draft)


def test_a_repeated_save_is_harmless_but_a_stale_one_is_refused(client, assignment, scores):
    assert [save(client, assignment, scores).status_code for _ in range(2)] == [200, 200]
    assert MarkRevision.objects.count() == Event.objects.filter(action=Action.RATED).count() == 1
    refusal = save(client, assignment, {**scores, "logic": 5})
    assert (refusal.status_code, refusal.json()["stored"]["scores"]) == (409, scores)


def test_a_score_for_an_older_text_is_refused(client, prompt, assignment, scores, teacher):
    save_essays(prompt, {assignment.essay.student: "訂正した本文である。"}, teacher)
    assert save(client, assignment, scores, essay_revision=1).json() == {"problem": "outdated"}


@pytest.mark.parametrize(
    "change", [{"logic": 6}, {"logic": 0}, {"logic": "3"}, {"logic": True}, {"logic": 2.0}, {"logic": None}, {"x": 1}]
)
def test_scores_that_do_not_fit_are_refused(client, assignment, scores, change):
    assert save(client, assignment, scores | change).status_code in (400, 409)
    assert not Assignment.objects.filter(revision__gt=0)


def test_other_bad_saves_are_refused(client, assignment, scores, raters):
    assert save(client, assignment, {"logic": 3}).status_code == 409
    assert save(client, assignment, [1, 2]).status_code == 400
    for unreadable in ("[" * 100_000, '{"logic": ' + "9" * 5000 + "}"):
        fields = {"intent": "draft", "revision": 0, "essay_revision": 1, "scores": unreadable}
        assert client.post(reverse("rater:save", args=[assignment.token]), fields).status_code == 400
    assert save(client, assignment, scores, comment="あ" * 2001).status_code == 400
    assert save(client, assignment, scores, rater=raters[1].pk).status_code == 403
    assert not Assignment.objects.filter(revision__gt=0)


def test_essays_on_hold_wait_in_the_list(client, prompt, raters):
    [essay] = add_essays(prompt, 1)
    assert save(client, seat(essay, raters[0]), {}, "hold").json()["next"] is None
    Assignment.objects.update(opened_at=timezone.now())
    assert "Only the essays that you put on hold are left." in client.get(url("rater:start", prompt), follow=True).text


def test_a_locked_exam_can_be_read_but_not_marked(client, exam, teacher, assignment, scores):
    lock_exam(exam, teacher)
    assert client.get(url("rater:mark", assignment.token)).status_code == 200
    assert save(client, assignment, scores).status_code == 423
    assert not Assignment.objects.filter(opened_at__isnull=False)


def test_an_anchor_is_marked_first_and_shown_only_afterwards(client, prompt, essays, raters, teacher, assignment):
    axis = prompt.axes[0]
    pin_anchor(essays[3], axis, 4, "典型的な四点", teacher)
    decide(essays[4], by_axis(essays[4], 2, 2, 2, 2), "見本", teacher)
    pin_anchor(essays[4], axis, 2, "典型的な二点", teacher)
    page = client.get(url("rater:start", prompt), follow=True)
    assert page.context["token"] == seat(essays[3], raters[0]).token
    assert "典型的な二点" in page.text
    assert "典型的な四点" not in page.text
    rate(essays[3], raters[0], 3)
    assert "典型的な四点" in client.get(url("rater:mark", assignment.token)).text


def test_a_suggestion_once_seen_keeps_the_essay_out_of_the_statistics(teacher, client_of):
    client = client_of(teacher)
    essays = add_essays(make_prompt(make_exam(teacher, [teacher], mode="weekly"), method="wdmidf"))
    client.get(url("rater:mark", seat(essays[0], teacher).token))
    rate(essays[0], teacher, 3)
    run_jobs()
    assert "The machine suggests" in client.get(url("rater:mark", seat(essays[1], teacher).token)).text
    save(client, seat(essays[1], teacher), {"overall": 1})
    assert [outcome_of(essay).in_statistics for essay in essays[:2]] == [True, False]


def test_phrases_belong_to_their_author(client, client_of, prompt, raters):
    for _ in range(2):
        response = client.post(url("rater:phrases", prompt), {"comment": "<b>根拠</b>"})
    assert "&lt;b&gt;根拠" in response.text
    phrase = Phrase.objects.get()
    assert "根拠" not in client_of(raters[1]).post(url("rater:phrases", prompt), {"forget": phrase.pk}).text
    assert Phrase.objects.exists()
    client.post(url("rater:phrases", prompt), {"forget": phrase.pk})
    assert not Phrase.objects.exists()


def test_looking_back_beside_a_later_suggestion_counts_only_if_the_mark_changes(teacher, client_of):
    client = client_of(teacher)
    essay, *_ = add_essays(make_prompt(make_exam(teacher, [teacher], mode="weekly"), method="wdmidf"))
    rate(essay, teacher, 3)
    run_jobs()
    assert "The machine suggests" in client.get(url("rater:mark", seat(essay, teacher).token)).text
    save(client, seat(essay, teacher), {"overall": 3}, comment="よい。")
    assert outcome_of(essay).in_statistics
    save(client, seat(essay, teacher), {"overall": 4})
    assert not outcome_of(essay).in_statistics
