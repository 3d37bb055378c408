"""What holds for every page: who may reach it, that a lock stops it, and what it costs."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from essaygrader.history.models import Event
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.anchors import pin_anchor
from essaygrader.marking.lifecycle import lock_exam
from essaygrader.marking.urls import urlpatterns
from tests.factories import add_essays, make_exam, make_prompt, rate
from tests.marking.helpers import by_axis, save, seat, url

FOR_RATERS = {"start", "pile", "phrases", "mark", "save"}


def paths(essay, rater):
    values = {
        "exam_id": essay.prompt.exam_id,
        "prompt_id": essay.prompt_id,
        "essay_id": essay.pk,
        "user_id": rater.pk,
        "token": seat(essay, rater).token,
    }
    routes = [route for route in urlpatterns if route.name != "join"]
    return {route.name: url(route.name, *(values[name] for name in route.pattern.converters)) for route in routes}


def reached(client, named_paths):
    return {
        name
        for name, path in named_paths.items()
        if {client.get(path).status_code, client.post(path).status_code} - {404, 405}
    }


def test_outsiders_reach_nothing_and_raters_only_their_marking(client_of, essays, raters, outsider):
    every = paths(essays[0], raters[0])
    assert reached(client_of(outsider), every) == set()
    assert reached(client_of(raters[0]), every) == FOR_RATERS
    assert reached(client_of(raters[1]), every) == FOR_RATERS - {"mark", "save"}


@pytest.mark.parametrize("who", ["teacher", "admin"])
def test_teachers_reach_all_but_a_raters_screen(request, who, client_of, essays, raters):
    every = paths(essays[0], raters[0])
    for name in ("remove_rater", "mark_too", "lock"):  # These change what can be reached, so they go last.
        every[name] = every.pop(name)
    assert reached(client_of(request.getfixturevalue(who)), every) == every.keys() - {"mark", "save"}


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
            with CaptureQueriesContext(connection) as queries:
                client.get(path)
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
