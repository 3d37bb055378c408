import pytest
from django.utils import translation

from essaygrader.exams.essays import use_as_model_answer
from essaygrader.exams.models import Essay
from essaygrader.exams.signals import outdate
from essaygrader.marking.models import Assignment
from essaygrader.marking.trusted import load_trusted_outcomes
from essaygrader.results.agreement.statistics import export_header, export_rows, full_statistics, headline
from scoring import agreement
from tests.factories import add_essays, make_exam, make_prompt, rate
from tests.results.agreement.builders import MACHINE, RATER_1, RATER_2, loaded, marked_class, sample_of


@pytest.fixture(autouse=True)
def _english():
    with translation.override("en"):
        yield


def headline_of(prompt, viewer=None):
    return headline(*loaded(prompt, viewer), prompt.axes[0])


def test_the_figures_are_rsmtools_and_the_command_lines(prompt):
    marked_class(prompt)
    machine, raters, final = full_statistics(sample_of(prompt))
    assert (raters.figure.qwk, machine.figure.qwk, machine.prmse) == pytest.approx((0.5585, 0.8088, 0.8725), abs=1e-4)
    printed = agreement.report(RATER_1, RATER_2, MACHINE)
    assert vars(raters.statistics) == printed["human"]
    assert {**vars(machine.statistics), "prmse": machine.prmse} == printed["machine"]
    assert final.figure.n == 10  # Two essays are in dispute.


def test_unused_levels_count(prompt):
    marked_class(prompt, RATER_1[:8], RATER_2[:8])
    assert headline_of(prompt).raters.qwk == pytest.approx(0.5628, abs=1e-4)


def test_a_missing_second_mark_drops_that_pair_only(prompt):
    marked_class(prompt, second=[None, *RATER_2[1:]])
    machine, raters, _ = full_statistics(sample_of(prompt))
    assert (raters.figure.n, machine.figure.n) == (11, 12)
    assert raters.figure.qwk == pytest.approx(agreement.qwk(RATER_1[1:], RATER_2[1:]))


def test_single_marking_still_gives_the_machines_figures(teacher, raters):
    prompt = make_prompt(make_exam(teacher, raters, raters_per_essay=1))
    marked_class(prompt, second=[])
    people, machine = headline_of(prompt)
    assert (people.qwk, people.n) == (None, 0)
    assert "marked twice" in people.reason
    assert machine.qwk == pytest.approx(0.8088, abs=1e-4)


@pytest.mark.parametrize(
    ("scores", "reason"), [([3, 3, 3], "the same"), ([3], "One essay"), ([None], "No marked essay")]
)
def test_an_undefined_figure_has_its_reason(prompt, scores, reason):
    marked_class(prompt, scores, scores, [3, 3, 3])
    for figure in headline_of(prompt):
        assert figure.qwk is None
        assert reason in figure.reason


def test_only_essays_that_earn_agreement_count(prompt, teacher):
    essays = marked_class(prompt)
    Assignment.objects.filter(essay=essays[0], seat=1).update(assisted=True)
    Essay.objects.filter(pk=essays[1].pk).update(characters=5)
    use_as_model_answer(essays[2], True, teacher)
    assert headline_of(prompt).raters.n == 9


def test_stale_scores_never_count_and_provisional_ones_say_so(prompt):
    essays = marked_class(prompt, is_provisional=True)
    assert "provisional" in headline_of(prompt).machine.note
    Essay.objects.filter(pk=essays[0].pk).update(revision=2)
    assert headline_of(prompt).machine.n == 9
    outdate([prompt])
    assert (headline_of(prompt).machine.n, headline_of(prompt).machine.note) == (0, "")


def test_a_teacher_who_marks_learns_nothing_of_what_they_have_yet_to_mark(teacher, raters):
    prompt = make_prompt(make_exam(teacher, [raters[0], teacher]))
    essays = marked_class(prompt)
    Assignment.objects.filter(essay__in=essays[:5], rater=teacher).update(scores=None)
    assert {row.figure.n for row in full_statistics(sample_of(prompt, teacher))[:2]} == {7}


def test_the_export_has_three_rows_for_each_axis_and_leaves_undefined_cells_empty(prompt, exam):
    marked_class(prompt)
    empty = make_prompt(exam)
    rows = [dict(zip(export_header(), row, strict=True)) for row in export_rows([prompt, empty], *loaded(prompt))]
    assert len(rows) == 2 * 4 * 3
    assert (rows[0]["Scores compared"], rows[0]["QWK"], rows[0]["PRMSE"]) == ("Machine and first rater", 0.8088, 0.8725)
    assert (rows[-1]["n"], rows[-1]["QWK"]) == (0, None)
    assert rows[-1]["Note"]


def test_a_prompt_with_nothing_to_score_against_says_so(exam, raters):
    prompt = make_prompt(exam, model_answers=[])
    rate(add_essays(prompt, 1)[0], raters[0], 3)
    with translation.override("en"):
        figures = headline(load_trusted_outcomes([prompt]), {}, prompt.axes[0])
    assert figures.machine.reason == "Only people mark this prompt."
