import copy

import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model

from scoring.models import linear
from scoring.models.deberta import Case, Deberta

pytestmark = pytest.mark.models

CONFIG = {
    **{"vocab_size": 50, "hidden_size": 64, "intermediate_size": 128},
    **{"num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.1, "norm_rel_ebd": "layer_norm"},
    **{"relative_attention": True, "share_att_key": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"]},
    "position_biased_input": False,
}
OPENING = 1


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    return DebertaV2Model(DebertaV2Config(**CONFIG)).eval().requires_grad_(False)


@pytest.fixture(scope="module")
def texts():
    draw = torch.Generator().manual_seed(0)
    return [[OPENING, *torch.randint(2, 50, (length,), generator=draw).tolist()] for length in (1, 15, 44, 190, 319)]


def read(network, precision, cases):
    ours = Deberta(copy.deepcopy(network), lambda name, weight, bias: linear.PRECISIONS[precision](weight, bias))
    return torch.cat([states.statements for states in ours(cases)])


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("bfloat16", 0.06), ("int8", 0.2)])
def test_with_one_statement_it_computes_what_transformers_computes(network, texts, precision, tolerance):
    if precision != "float32" and linear.fastest_precision() == "float32":
        pytest.skip("This CPU has no fast lower precision.")
    pairs = list(zip(texts, [texts[2], *texts[:-1]], strict=True))
    expected = torch.cat(
        [network(torch.tensor([answer + point[1:]])).last_hidden_state[:, 0] for answer, point in pairs]
    )
    assert (expected[0] - expected[-1]).abs().max() > 2 * tolerance
    found = read(network, precision, [Case(answer, [point]) for answer, point in pairs])
    torch.testing.assert_close(found, expected, atol=tolerance, rtol=0)


def test_the_order_of_statements_changes_nothing(network, texts):
    forwards, backwards = (read(network, "float32", [Case(texts[3], texts[:3][::step])]) for step in (1, -1))
    torch.testing.assert_close(forwards, backwards.flip(0), atol=1e-4, rtol=0)


@pytest.mark.skipif(linear.fastest_precision() == "float32", reason="This CPU has no fast integer products.")
def test_in_int8_a_result_is_the_same_in_any_batch(network, texts):
    cases = [Case(answer, texts[:2]) for answer in texts]
    assert torch.equal(read(network, "int8", cases), torch.cat([read(network, "int8", [case]) for case in cases]))
