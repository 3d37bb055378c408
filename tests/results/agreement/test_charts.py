import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from essaygrader.exams.rubric import Axis
from essaygrader.results.agreement import charts, findings
from essaygrader.results.missed_points import missed_key_points
from tests.factories import SAMPLE, add_essays, make_prompt
from tests.results.agreement.builders import loaded, mark, marked_class, sample_of, store_scores


@given(st.integers(0, 5), st.integers(1, 200))
def test_every_score_of_any_scale_is_in_one_of_a_few_bands(low, span):
    axis = Axis("key", "name", low=low, high=low + span)
    bands = charts.Bands(axis)
    counts = bands.count(np.array([*axis.scale, np.nan]))
    assert len(counts) == len(bands.labels) <= charts.MOST_BANDS
    assert sum(counts) == span + 1
    assert bands.labels[-1].endswith(str(axis.high))


def test_each_heat_map_cell_counts_the_essays_that_it_opens(prompt):
    marked_class(prompt)
    sample = sample_of(prompt)
    cells = [cell for _, row in charts.heat_map(sample).rows for cell in row]
    assert sum(cell.essays for cell in cells) == 10
    for cell in cells:
        lines = findings.essay_lines(charts.in_cell(sample, cell.human, cell.machine), "comprehension")
        assert [(line.final, line.machine) for line in lines] == [(cell.human, cell.machine)] * cell.essays


def test_the_distribution_counts_each_scorer(prompt):
    marked_class(prompt, second=[])
    counts = {each.name: [c.essays for c in each.columns] for each in charts.distribution(sample_of(prompt)).series}
    assert counts == {"first": [2, 3, 2, 2, 3], "machine": [1, 3, 4, 2, 2]}


def test_severity_is_each_raters_difference_from_their_partners(prompt, raters):
    marked_class(prompt, [2, 3] * 6, [3, 4, 3, 3] * 3)
    strict, lenient = charts.rater_severity(sample_of(prompt))
    assert (strict.label, strict.n, strict.mean, lenient.mean) == (str(raters[0]), 12, -0.75, 0.75)
    assert strict.bar.start + strict.bar.size == lenient.bar.start == 50
    assert strict.remark != lenient.remark


def test_error_by_length_shows_a_machine_that_favours_long_essays(prompt):
    essays = add_essays(prompt, ["あ" * length for length in range(10, 110, 10)])
    for seat in (1, 2):
        mark(prompt, essays, [3] * 10, seat)
    store_scores(prompt, essays, [2, 2, 2.5, 2.5, 3, 3, 3.5, 3.5, 4, 4])
    groups = charts.error_by_length(sample_of(prompt))
    assert [(group.label, group.mean) for group in groups[::2]] == [("10-20", -1), ("50-60", 0), ("90-100", 1)]


def test_the_largest_disagreements_come_first(prompt):
    marked_class(prompt, [3, 3, 3, 1], [3, 3, 4, 5], [3, 4, 1, 1])
    sample = sample_of(prompt)
    assert [line.outcome.code for line in findings.machine_disagreements(sample)] == ["S0003", "S0002"]
    assert [line.outcome.code for line in findings.rater_disagreements(sample)] == ["S0004", "S0003"]


@pytest.mark.parametrize("basis", [{"key_points": ["一。", "二。", "三。"]}, {"model_answers": ["一。二。三。"]}])
def test_the_most_missed_key_point_comes_first_even_before_marking(exam, basis):
    prompt = make_prompt(exam, **{"model_answers": SAMPLE["model_answers"], **basis})
    store_scores(prompt, add_essays(prompt, 4), [3] * 4, coverage=["covered", "missing", "partly"])
    points = missed_key_points([prompt], *loaded(prompt))
    assert [(each.text, each.missing, each.partly) for each in points] == [
        ("二。", 4, 0),
        ("三。", 0, 4),
        ("一。", 0, 0),
    ]
