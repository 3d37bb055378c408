import pytest
from django.utils import translation

from essaygrader.results.agreement.verdicts import Fitness, judge, verdict_on
from tests.results.agreement.builders import MACHINE, RATER_1, RATER_2, marked_class, sample_of


@pytest.mark.parametrize(
    ("qwk", "raters", "smd", "fitness", "words"),
    [
        (0.70, 0.80, 0.15, Fitness.MEETS, "well enough"),
        (0.70, None, -0.15, Fitness.MEETS, "too few essays are marked twice"),
        (0.69, None, 0, Fitness.SHORT, "does not agree"),
        (0.50, 0.61, 0, Fitness.SHORT, "does not agree"),
        (0.50, 0.60, 0, Fitness.SHORT, "keeps up"),
        (0.75, 0.86, 0, Fitness.SHORT, "clearly less"),
        (0.80, 0.80, 0.16, Fitness.SHORT, "more lenient"),
        (0.80, 0.80, -0.16, Fitness.SHORT, "stricter"),
    ],
)
def test_the_criteria(qwk, raters, smd, fitness, words):
    with translation.override("en"):
        found, sentence = judge(qwk, raters, smd)
    assert found is fitness
    assert words in sentence


def test_a_small_class_gets_no_verdict_on_the_machine_or_the_raters(prompt):
    marked_class(prompt)
    verdict = verdict_on(sample_of(prompt))
    assert (verdict.fitness, verdict.raters_disagree) == (Fitness.TOO_FEW, False)


def test_raters_who_disagree_are_not_held_against_the_machine(prompt):
    marked_class(prompt, RATER_1 * 3, RATER_2 * 3, MACHINE * 3)
    verdict = verdict_on(sample_of(prompt))
    assert (verdict.fitness, verdict.raters_disagree) == (Fitness.MEETS, True)


def test_a_rater_who_gives_everyone_the_same_is_no_standard(prompt):
    marked_class(prompt, [3] * 36, [], MACHINE * 3)
    assert verdict_on(sample_of(prompt)).fitness is Fitness.UNKNOWN
