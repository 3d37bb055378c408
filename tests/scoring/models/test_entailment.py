import math

import pytest

from scoring import InputError, ResourceError
from scoring.models import deberta, entailment

pytestmark = pytest.mark.models

PAIRS = [("A man is asleep on the sofa.", "A man is sleeping."), ("A man is asleep on the sofa.", "The man is awake.")]


def judge(precision=None):
    return entailment.Judge(entailment.DEFAULTS["en"], precision, None, lambda *_: None)


def test_it_tells_entailment_from_contradiction():
    follows, clashes = judge().judge(PAIRS)
    assert math.exp(follows.entailment) > 0.9
    assert math.exp(clashes.contradiction) > 0.9


def test_a_model_of_another_layout_gives_the_same_through_transformers(monkeypatch):
    fast = judge().judge(PAIRS)
    monkeypatch.setattr(deberta, "supports", lambda config: False)
    for plain, expected in zip(judge("float32").judge(PAIRS), fast, strict=True):
        assert math.exp(plain.entailment) == pytest.approx(math.exp(expected.entailment), abs=0.02)
        assert plain.state.shape == expected.state.shape


def test_labels_are_found_by_name(tmp_path):
    assert entailment._columns({0: "CONTRADICTION", 1: "NEUTRAL", 2: "ENTAILMENT"}, tmp_path) == [2, 0]
    assert entailment._columns({0: "entailment", 1: "not_entailment"}, tmp_path) == [0, 1]
    with pytest.raises(ResourceError, match="no entailment model: its labels are negative, positive"):
        entailment._columns({0: "NEGATIVE", 1: "POSITIVE"}, tmp_path)


def test_an_unknown_precision_is_refused():
    with pytest.raises(InputError, match="Unknown precision 'int4'"):
        judge("int4")
