import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.agreement import Agreement, compare, prmse, qwk, qwk_interval, report, round_half_up, smd

RATER1 = [1, 2, 2, 5, 5, 1, 2, 5, 3, 4, 4, 3]
RATER2 = [2, 1, 2, 5, 2, 1, 5, 5, 3, 3, 4, 4]
MACHINE = [1, 2, 3, 4, 4, 2, 3, 5, 3, 3, 5, 2]
SCORES = st.integers(1, 5)


def test_the_figures_that_rsmtool_gives():
    human, machine = report(RATER1, RATER2, MACHINE).values()
    assert [human["qwk"], machine["qwk"], machine["prmse"]] == pytest.approx([0.5585, 0.8088, 0.8725], abs=5e-5)
    assert (human["n"], human["exact"], human["adjacent"]) == (12, 6 / 12, 10 / 12)


def test_unused_scores_keep_their_distance():
    assert qwk(RATER1[:8], RATER2[:8]) == pytest.approx(0.5628, abs=5e-5)


@given(st.lists(st.tuples(SCORES, SCORES), min_size=2).filter(lambda pairs: len(np.unique(pairs)) > 1))
def test_qwk_is_the_papers_sum_over_the_confusion_table(pairs):
    observed = np.zeros((5, 5))
    for i, j in pairs:
        observed[i - 1, j - 1] += 1 / len(pairs)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0))
    weights = np.subtract.outer(range(5), range(5)) ** 2 / 16
    kappa = 1 - (weights * observed).sum() / (weights * expected).sum()
    assert qwk(*zip(*pairs, strict=True)) == pytest.approx(kappa, abs=1e-9)


def test_a_blank_rating_drops_only_its_pair():
    result = report(RATER1, [*RATER2[:8], None, None, None, None], MACHINE)
    assert result["human"] == report(RATER1[:8], RATER2[:8], MACHINE[:8])["human"]
    assert result["machine"]["n"] == 12


def test_without_double_marking_the_machine_still_has_figures():
    result = report(RATER1, [None] * 12, MACHINE)
    assert (result["human"]["n"], result["human"]["qwk"], result["machine"]["prmse"]) == (0, None, None)
    assert result["machine"]["qwk"] == qwk(RATER1, MACHINE)


def test_constant_scores_are_undefined():
    assert compare([3, 3, 3], [3, 3, 3]) == Agreement(3, None, None, 1, 1, None, None)


@given(st.lists(st.tuples(*[st.none() | SCORES] * 3), max_size=8))
def test_nothing_is_ever_nan(rows):
    columns = [[row[index] for row in rows] for index in range(3)]
    result = report(*columns)
    assert json.loads(json.dumps(result, allow_nan=False))["human"]["n"] == sum(None not in row[:2] for row in rows)


def test_smd_divides_by_the_human_spread_unless_pooled():
    assert smd([1, 3, 5], [4, 4, 4]) == pytest.approx(1 / 2)
    assert smd([1, 3, 5], [4, 4, 4], pooled=True) == pytest.approx(1 / 2**0.5)


def test_prmse_recovers_the_truth_when_only_some_essays_are_double_marked():
    random = np.random.default_rng(1)
    truth = random.normal(3, 1, 40_000)
    first, second, machine = (truth + random.normal(0, error, len(truth)) for error in (0.7, 0.7, 0.5))
    second[10_000:] = np.nan
    assert prmse(first, second, machine) == pytest.approx(1 - 0.5**2, abs=0.02)


def test_the_interval_is_that_of_resampling_essays_in_any_order():
    a, b = np.array(RATER1 * 10), np.array(RATER2 * 10)
    draws = np.random.default_rng(1).integers(len(a), size=(2000, len(a)))
    by_essays = np.quantile([qwk(a[draw], b[draw]) for draw in draws], [0.025, 0.975])
    assert qwk_interval(a, b) == pytest.approx(by_essays, abs=0.02)
    assert qwk_interval(a[::-1], b[::-1]) == qwk_interval(a, b)


def test_halves_round_up():
    assert [round_half_up(value) for value in (0.5, 2.49, 2.5, 3.5)] == [1, 2, 3, 4]


@pytest.mark.parametrize(("a", "b"), [([1, 2, 3, 5], [1, 2, 4, 5]), ([1, 2, 3, 4] * 5, [1, 2, 3, 4] * 5)])
def test_no_interval_claims_a_certainty_that_resampling_cannot_give(a, b):
    assert qwk_interval(a, b) is None
