"""Other wordings of a key point, and answers that treat one alike."""

import numpy as np
import pytest

import scoring
from scoring import Coverage, InputError, Options, Prompt
from scoring.auto.grouping import alike_together
from scoring.auto.key import key_for
from scoring.auto.verdicts import by_judge, verdict_of
from scoring.models.judge import Finding

POINTS = ["アスファルトが熱をためる。", "排熱が多い。"]
WORDS_ALONE = Options(encoder=None, entailment=None)


class Literal:
    """A judge that finds a statement only where it stands word for word."""

    def judge(self, questions):
        return [
            [Finding(np.eye(4)[0 if statement in answer else 2], 0, np.zeros(1)) for statement in statements]
            for answer, statements in questions
        ]


def test_the_judge_gives_a_point_what_its_best_wording_earns():
    key = key_for(Prompt(key_points=POINTS, wordings=[[], ["車が多い。", "室外機が多い。"]]), WORDS_ALONE)
    [found] = by_judge(Literal(), key, [key.read("室外機が多い。")])
    assert [list(Coverage)[verdict_of(point.chances)] for point in found.points] == ["missing", "covered"]
    assert found.signals["credit"] == 0.5


@pytest.mark.parametrize("wordings", [[["車が多い。"]], ["舗装", "車"]])
def test_wordings_must_be_a_list_for_each_key_point(wordings):
    with pytest.raises(InputError, match="for each key point"):
        Prompt(key_points=POINTS, wordings=wordings)


def test_alike_answers_stand_together():
    answers = ["オゾン層が壊れるから。", "人が多く住むため。", "オゾン層が薄くなるから。", "人が多く集まるため。"]
    order = alike_together(scoring.measure(Prompt(key_points=POINTS), answers, options=WORDS_ALONE), 0)
    assert {frozenset(order[:2]), frozenset(order[2:])} == {frozenset([0, 2]), frozenset([1, 3])}
