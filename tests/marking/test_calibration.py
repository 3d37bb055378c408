import pytest

from essaygrader.exams.models import Exam, Prompt
from essaygrader.jobs.models import Job
from essaygrader.marking import calibration
from essaygrader.marking.allocation import add_rater, remove_rater
from essaygrader.marking.anchors import anchors_for
from essaygrader.marking.decisions import decide, withdraw_decision
from essaygrader.marking.models import Assignment, SecondReading
from essaygrader.marking.outcomes import Status
from essaygrader.marking.ticking import ticks_to_learn
from essaygrader.results.agreement.second_reading import set_second_reader
from essaygrader.results.suggestions import spread_of
from tests.factories import add_essays, make_user, rate, run_jobs
from tests.marking.helpers import by_axis, outcome_of, url
from tests.marking.schemes import BOTH, make_scheme_prompt, tick
from tests.results.helpers import read_csv, set_machine

SCHEME = {
    "uses_rubric": False,
    "key_points": [
        {"key": "a", "description": "都市の気温が高い。", "points": 3, "partial": 1},
        {"key": "b", "description": "排熱が原因である。", "points": 2},
    ],
}


@pytest.fixture
def team(exam, teacher, raters):
    third = make_user("rater-3")
    add_rater(exam, third, teacher)
    return [*raters, third]


@pytest.fixture
def papers(team, prompt, essays, teacher):
    calibration.add_papers(prompt, [essay.pk for essay in essays[:2]], teacher)
    return essays[:2]


def seats():
    return sorted(Assignment.objects.values_list("essay", "rater"))


def agree(essay, teacher, score):
    decide(essay, by_axis(essay, *[score] * 4), "根拠が一つある", teacher)


def grid_of(client, exam):
    [grid] = client.get(url("teacher:calibration", exam)).context["grids"]
    return grid


def test_everyone_has_every_paper_and_nothing_else_even_after_joining_late(exam, teacher, team, papers):
    late = make_user("late")
    add_rater(exam, late, teacher)
    remove_rater(exam, team[0], teacher)
    assert seats() == [(paper.pk, rater.pk) for paper in papers for rater in [*team[1:], late]]


def test_trial_marks_never_count(client_of, exam, teacher, team, papers):
    for rater in team:
        rate(papers[0], rater, 4)
    outcome = outcome_of(papers[0])
    assert (outcome.status, outcome.marks, outcome.points) == (Status.UNMARKED, [], None)
    assert read_csv(client_of(teacher).get(url("teacher:download", exam, "ratings", "csv"))) == []


def test_opening_needs_agreed_scores_which_become_decisions_and_anchors(client_of, exam, teacher, team, prompt, papers):
    for paper in papers:
        for rater, score in zip(team, (2, 3, 5), strict=True):
            rate(paper, rater, score)
    client = client_of(teacher)
    assert [row.lean for row in grid_of(client, exam).rows] == [-8, -2, 10]
    agree(papers[0], teacher, 3)
    with pytest.raises(calibration.NotAgreedError):
        calibration.open_marking(exam, teacher)
    agree(papers[1], teacher, 3)
    for _ in range(2):
        calibration.open_marking(exam, teacher)
    assert [(row.lean, row.direction) for row in grid_of(client, exam).rows] == [
        (-4, "strict"),
        (0, ""),
        (8, "lenient"),
    ]
    assert (outcome_of(papers[0]).points, outcome_of(papers[0]).marks) == (12, [])
    assert len(seats()) == 4 * 2
    assert [len(pinned) for _axis, pinned in anchors_for(team[0], prompt)] == [2] * 4
    assert client_of(team[0]).get(url("rater:start", prompt), follow=True).text.count("根拠が一つある") >= 2


def test_a_paper_that_returns_to_real_marking_is_marked_afresh_and_not_independently(exam, teacher, team, papers):
    for paper in papers:
        for rater in team:
            rate(paper, rater, 4)
    calibration.remove_paper(papers[0], teacher)
    agree(papers[1], teacher, 3)
    calibration.open_marking(exam, teacher)
    withdraw_decision(papers[1], teacher)
    for paper in papers:
        assert outcome_of(paper).marks == []
        rate(paper, paper.assignments.first().rater, 3)
        assert not outcome_of(paper).marks[0].is_independent


def test_a_teacher_who_marks_sees_no_trial_mark_before_giving_their_own(client_of, exam, teacher, team, papers):
    add_rater(exam, teacher, teacher)
    for paper in papers:
        rate(paper, team[0], 5)
    rate(papers[1], teacher, 2)
    client = client_of(teacher)
    assert [len(paper.marks) for paper in grid_of(client, exam).papers] == [0, 2]
    assert [client.get(url("rater:decide", paper)).status_code for paper in papers] == [404, 200]


def test_a_marked_essay_cannot_become_a_paper(teacher, raters, prompt, essays):
    rate(essays[0], raters[0], 3)
    assert calibration.add_papers(prompt, [essays[0].pk], teacher) == 0
    assert not Exam.objects.get().is_calibrating


def test_it_works_with_key_points(client_of, exam, teacher, team, prompt):
    Prompt.objects.update(own_scheme=SCHEME)
    prompt = Prompt.objects.get()
    paper, *_others = add_essays(prompt)
    calibration.add_papers(prompt, [paper.pk], teacher)
    for rater, ticks in zip(team, ([2, 2], [1, 2], [0, 0]), strict=True):
        rate(paper, rater, ticks)
    client = client_of(teacher)
    seen = client.get(url("rater:decide", paper)).context["form"].initial["seen"]
    sent = {"seen": seen, "score_a": 1, "score_b": 2, "reason": "合意"}
    assert client.post(url("rater:decide", paper), sent).url == url("teacher:calibration", exam)
    client.post(url("teacher:open_marking", exam))
    rows = grid_of(client, exam).rows
    assert [(row.cells[0][0].scores, row.lean) for row in rows] == [("○ ○", 2), ("△ ○", 0), ("× ×", -3)]
    assert sorted(paper.anchors.values_list("axis", "level")) == [("a", 1), ("b", 2)]
    screen = client_of(team[0]).get(url("rater:start", prompt), follow=True)
    assert all(said in screen.text for said in ("Key point 1 △", "Key point 2 ○", "合意"))
    assert "Anchor essays: Key point 1 △" in client.get(url("teacher:essay", paper)).text
    client.post(url("teacher:anchor", paper), {"unpin": "a"})
    assert paper.anchors.get().axis == "b"


def test_a_calibration_paper_leaves_no_raters_total_empty(client_of, exam, teacher, raters, prompt):
    [paper], [other] = add_essays(prompt, 1), add_essays(make_scheme_prompt(exam), [BOTH])
    calibration.add_papers(prompt, [paper.pk], teacher)
    agree(paper, teacher, 3)
    calibration.open_marking(exam, teacher)
    for seat, partly in zip(other.assignments.order_by("seat"), (0, 1), strict=True):
        tick(other, seat.rater, partly, 2)
    [section] = client_of(teacher).get(url("teacher:ranking", exam)).context["sections"]
    [(place, *_, by_seat)] = section["rows"]
    assert (place.total, by_seat, place.has_decision) == (12 + 2.5, ["14", "15"], True)


def test_the_grid_shows_a_deduction_that_explains_a_gap(client_of, exam, teacher, raters):
    [paper] = add_essays(prompt := make_scheme_prompt(exam), [BOTH])
    calibration.add_papers(prompt, [paper.pk], teacher)
    tick(paper, raters[0], 2, 2)
    tick(paper, raters[1], 2, 2, typo=2)
    assert [row.cells[0][0][2:] for row in grid_of(client_of(teacher), exam).rows] == [(5, "○ ○"), (3, "○ ○ 誤字×2")]


def test_only_the_agreed_ticks_teach_the_machine(teacher, team, prompt):
    Prompt.objects.update(own_scheme=SCHEME)
    prompt = Prompt.objects.get()
    [paper] = add_essays(prompt, 1)
    calibration.add_papers(prompt, [paper.pk], teacher)
    rate(paper, team[0], [2, 2])
    assert ticks_to_learn(prompt) == {}
    decide(paper, {"a": 1, "b": 2}, "合意", teacher)
    assert ticks_to_learn(prompt) == {paper.pk: [1, 2]}


def test_the_machine_suggests_a_spread(prompt):
    essays = add_essays(prompt, 15)
    run_jobs()
    levels = {essay: (7 * n) % 15 for n, essay in enumerate(essays)}
    set_machine(prompt, {essay: {"values": {"logic": level}, "flags": []} for essay, level in levels.items()})
    chosen = spread_of(prompt, prompt.essays.all(), 5)
    assert sorted(level for essay, level in levels.items() if essay.pk in chosen) == [1, 4, 7, 10, 13]


def test_a_rater_who_turns_strict_is_pointed_out(client_of, exam, teacher, team, prompt):
    Exam.objects.update(raters_per_essay=3, dispute_gap=5)
    for number, essay in enumerate(add_essays(prompt, 30)):
        for rater in team:
            rate(essay, rater, [3, 3, 4, 4] if rater == team[2] and number >= 20 else 4)
    charts = client_of(teacher).get(url("teacher:calibration", exam)).context["charts"]
    assert charts[2]["told"] == "+0%, +0%, -10%"
    assert charts[2]["drift"].lately == "strict"
    assert "strict" not in [chart["drift"].lately for chart in charts[:2]]


def test_the_machine_as_second_reader_passes_over_a_trial_mark(exam, teacher, team, papers):
    set_second_reader(exam, teacher, machine_reads_second=True)
    rate(papers[0], team[0], 4)
    run_jobs()
    assert (Job.objects.failed().count(), SecondReading.objects.count()) == (0, 0)
