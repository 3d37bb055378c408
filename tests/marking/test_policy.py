"""What each role is given of an essay in each state."""

import pytest

from essaygrader.accounts.models import Role
from essaygrader.autoscore.scores import load_machine_scores
from essaygrader.exams.authoring import add_member
from essaygrader.exams.models import Member
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.decisions import deduct
from essaygrader.marking.policy import Right, exams_where, may
from essaygrader.marking.trusted import load_trusted_outcomes
from essaygrader.marking.visible import load_outcomes
from tests.factories import add_essays, make_exam, make_user, rate, run_jobs

STATES = ["unmarked", "half", "disputed", "final"]


@pytest.fixture
def people(exam, prompt, teacher, admin, raters):
    found = {"owner": teacher, "admin": admin, "rater": raters[0], "third_reader": make_user("third")}
    add_rater(exam, found["third_reader"], teacher, marks_essays=False, settles_disputes=True)
    for role in (Member.Role.CO_TEACHER, Member.Role.ASSISTANT, Member.Role.OBSERVER):
        found[role] = make_user(role, Role.TEACHER)
        add_member(exam, found[role], role)
    for essay, scores in zip(add_essays(prompt, 4), [(), (3,), (1, 5), (4, 4)], strict=True):
        deduct(essay, 1, "遅刻", teacher)
        for rater, score in zip(raters, scores, strict=False):
            rate(essay, rater, score, "所見")
    run_jobs()
    return found


@pytest.mark.parametrize(
    ("who", "names", "marks", "comments", "machine"),
    [
        ("owner", True, "half disputed final", "half disputed final", True),
        ("admin", True, "half disputed final", "half disputed final", True),
        ("co_teacher", True, "half disputed final", "half disputed final", True),
        ("assistant", True, "", "", False),
        ("rater", False, "", "", False),
        ("third_reader", False, "disputed", "disputed", False),
        ("observer", True, "final", "", False),
    ],
)
def test_a_role_is_given_only_what_it_needs(people, prompt, who, names, marks, comments, machine):
    outcomes = load_outcomes([prompt], people[who])
    by_state = dict(zip(STATES, outcomes, strict=True))
    assert {bool(each.code or each.name) for each in outcomes} == {names}
    assert [state for state, each in by_state.items() if each.marks] == marks.split()
    assert [state for state, each in by_state.items() if any(mark.comment for mark in each.marks)] == comments.split()
    assert len(load_machine_scores(outcomes)) == (4 if machine else 0)
    assert not any(each.deduction or each.points for each in outcomes if each.is_hidden)


def test_someone_with_no_role_is_given_nothing(people, prompt, outsider):
    make_exam(outsider, [outsider])
    assert load_outcomes([prompt], outsider) == []
    assert not any(may(outsider, right, prompt.exam) for right in Right)
    assert [len(each.marks) for each in load_trusted_outcomes([prompt])] == [0, 1, 2, 2]


@pytest.mark.parametrize("change", [{"is_active": False}, {"role": Role.RATER}])
def test_an_owner_who_has_left_or_no_longer_teaches_has_no_right(people, prompt, teacher, change):
    vars(teacher).update(change)
    assert load_outcomes([prompt], teacher) == []
    assert not exams_where(teacher, *Right)


@pytest.mark.parametrize("who", ["owner", "admin", "co_teacher", "observer"])
def test_no_role_lifts_a_raters_blindness(people, exam, prompt, teacher, who):
    add_rater(exam, people[who], teacher)
    hidden = [state for state, each in zip(STATES, load_outcomes([prompt], people[who]), strict=True) if each.is_hidden]
    assert hidden[:2] == ["unmarked", "half"]
    assert "final" not in hidden
