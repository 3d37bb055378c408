import copy

import pytest
import torch
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

from scoring.models import deberta, linear

pytestmark = pytest.mark.models

CONFIG = {
    **{"vocab_size": 50, "hidden_size": 64, "intermediate_size": 128, "pooler_hidden_size": 64, "num_labels": 3},
    **{"num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.1, "norm_rel_ebd": "layer_norm"},
    **{"relative_attention": True, "share_att_key": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"]},
    "position_biased_input": False,
}


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    return DebertaV2ForSequenceClassification(DebertaV2Config(**CONFIG)).eval()


@pytest.fixture(scope="module")
def sequences():
    draw = torch.Generator().manual_seed(0)
    return [torch.randint(1, 50, (length,), generator=draw).tolist() for length in (1, 16, 45, 300, 512)]


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("bfloat16", 0.03), ("int8", 0.1)])
def test_it_computes_what_transformers_computes(network, sequences, precision, tolerance):
    if precision != "float32" and linear.fastest_precision() == "float32":
        pytest.skip("This CPU has no fast lower precision.")
    with torch.inference_mode():
        expected = torch.cat([network(torch.tensor([sequence])).logits for sequence in sequences])
    logits, _ = deberta.Deberta(copy.deepcopy(network), precision)(sequences)
    assert expected.std(dim=0).min() > 2 * tolerance
    torch.testing.assert_close(logits, expected, atol=tolerance, rtol=0)


@pytest.mark.skipif(linear.fastest_precision() == "float32", reason="This CPU has no fast integer products.")
def test_in_int8_a_result_is_the_same_in_any_batch(network, sequences):
    fast = deberta.Deberta(copy.deepcopy(network), "int8")
    assert torch.equal(fast(sequences)[0], torch.cat([fast([sequence])[0] for sequence in sequences]))


def test_other_layouts_are_left_to_transformers():
    assert deberta.supports(DebertaV2Config(**CONFIG))
    assert not deberta.supports(DebertaV2Config(**CONFIG | {"conv_kernel_size": 3}))
    assert not deberta.supports(DebertaV2Config())
