import pytest
import torch

from scoring.models import linear

pytestmark = [
    pytest.mark.models,
    pytest.mark.skipif(
        torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"), reason="This CPU has no fast integers."
    ),
]

choose_afresh = linear.fastest_precision.__wrapped__


def gone(*arguments):
    raise AttributeError("'_OpNamespace' 'onednn' object has no attribute 'qlinear_prepack'")


def without_its_bias(weight, bias):
    return linear.float32(weight, 0 * bias)


def test_int8_works_with_this_torch():
    assert choose_afresh() == "int8"


@pytest.mark.parametrize("broken", [gone, without_its_bias])
def test_int8_that_fails_or_miscounts_is_not_used(monkeypatch, broken):
    monkeypatch.setattr(linear, "int8", broken)
    assert choose_afresh() == "float32"
