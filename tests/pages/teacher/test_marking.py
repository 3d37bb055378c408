"""What holds for every page of marking: that a lock stops it, and what it costs."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from essaygrader.history.models import Event
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.anchors import pin_anchor
from essaygrader.marking.lifecycle import lock_exam
from tests.factories import add_essays, make_exam, make_prompt, rate
from tests.marking.helpers import by_axis, save, seat, url
from tests.pages.access.world import routes

MARKING = {
    "rater": "start pile phrases mark save disputes third_reading decide",
    "teacher": "raters invite cancel_invitations mark_too add_colleague reassign change_duties remove_rater rubric "
    "prompt_rubric withdraw_decision deduct anchor send_back keep_marks history settings lock unlock archive copy "
    "delete_exam",
}


def paths(essay, rater):
    values = {
        "exam_id": essay.prompt.exam_id,
        "prompt_id": essay.prompt_id,
        "essay_id": essay.pk,
        "user_id": rater.pk,
        "token": seat(essay, rater).token,
    }
    views = {name: f"{audience}:{name}" for audience, names in MARKING.items() for name in names.split()}
    return {name: url(view, *(values[each] for each in routes()[view])) for name, view in views.items()}


def test_a_lock_stops_every_change(client_of, exam, essays, raters, teacher):
    rate(essays[0], raters[0], 3)
    lock_exam(exam, teacher)
    every, last = paths(essays[0], raters[0]), Event.objects.first()
    data = {"duties": "both", "points": 1, "reason": "x", "level": "logic:1", "understood": "on", "revert": ""}
    data |= {"title": "x", "language": "en", "raters_per_essay": 1, "dispute_gap": 1}
    data |= {"giver": raters[0].pk, "taker": raters[1].pk}
    allowed = {"unlock", "archive", "copy", "cancel_invitations"}
    client = client_of(teacher)
    answers = {name: client.post(path, data).status_code for name, path in every.items() if name not in allowed}
    assert {name for name, status in answers.items() if status not in (404, 405, 423)} == {"rubric", "add_colleague"}
    assert Event.objects.first() == last


def test_queries_do_not_grow_with_essays_or_prompts(client_of, teacher, raters):
    def counts(prompts, size):
        exam = make_exam(teacher, [teacher, raters[0]])
        add_rater(exam, raters[1], teacher, marks_essays=False, settles_disputes=True)
        for _ in range(prompts):
            essays = add_essays(make_prompt(exam), size)
            for essay in essays[:-2]:
                rate(essay, teacher, 1)
                rate(essay, raters[0], 5)
                pin_anchor(essay, exam.axes[0], 3, "", teacher)
        client, found = client_of(teacher), {}
        for name, path in paths(essays[0], teacher).items():
            for _visit in range(2):  # The first may also record which scores were seen.
                with CaptureQueriesContext(connection) as queries:
                    client.get(path)
                assert len(queries) <= 30
            found[name] = len(queries)
        assignment = seat(essays[-1], teacher)
        scores, _ = by_axis(essays[0], 1, 2, 3, 4), assignment.essay
        with CaptureQueriesContext(connection) as queries:
            assert save(client, assignment, scores).json()["next"]
        return found | {"save": len(queries)}

    make_exam(teacher, [teacher, *raters])
    small = counts(1, 3)
    assert small == counts(2, 8)
    assert max(small.values()) <= 30
