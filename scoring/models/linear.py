"""Linear layers in the lowest precision that this CPU multiplies quickly."""

from collections.abc import Callable
from functools import cache

import scipy.linalg
import torch
from torch import Tensor

Linear = Callable[[Tensor], Tensor]
"""Takes and gives float32, a row for each token."""

BLOCK = 64
MOST_ERROR = 0.03  # Rounding to these levels alone gives about half of it.
_SIGNS = torch.randint(2, (BLOCK, 1), generator=torch.Generator().manual_seed(0)) * 2 - 1
_ROTATION = torch.tensor(scipy.linalg.hadamard(BLOCK) / BLOCK**0.5, dtype=torch.float32) * _SIGNS.T


def float32(weight: Tensor, bias: Tensor) -> Linear:
    return lambda rows: torch.nn.functional.linear(rows, weight, bias)


def bfloat16(weight: Tensor, bias: Tensor) -> Linear:
    weight = weight.bfloat16()
    return lambda rows: torch.nn.functional.linear(rows.bfloat16(), weight) + bias


def int8(weight: Tensor, bias: Tensor) -> Linear:
    """Integer products, with a scale for each token, so that no token's result depends on its batch.

    A few huge activations would leave no precision for the rest. Rotating both factors spreads them out,
    and leaves the product as it was.
    """
    weight = _rotated(weight)
    steps = weight.abs().amax(dim=1).clamp(min=1e-12) / 127
    packed = torch.ops.onednn.qlinear_prepack((weight / steps[:, None]).round().to(torch.int8), None)
    zeros = torch.zeros(len(weight), dtype=torch.long)

    def apply(rows: Tensor) -> Tensor:
        rows = _rotated(rows)
        # Seven bits only: AVX2 adds pairs of products in 16 bits, which eight would overflow.
        scales = rows.abs().amax(dim=1, keepdim=True).clamp_(min=1e-12) / 63
        levels = rows.div_(scales).add_(64.5).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 64, packed, steps, zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(bias, products, scales, out=products)

    return apply


def _rotated(rows: Tensor) -> Tensor:
    """By oneDNN, since torch's own product is less than half as fast on AMD's processors."""
    return torch.ops.mkldnn._linear_pointwise(rows.reshape(-1, BLOCK), _ROTATION, None, "none", [], "").view(rows.shape)


PRECISIONS = {"float32": float32, "bfloat16": bfloat16, "int8": int8}


@cache
def fastest_precision() -> str:
    has_int8 = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return "int8" if has_int8 and _int8_works() else "float32"


def _int8_works() -> bool:
    """Its operators are private to torch, so another version may lack them, or read their arguments differently."""
    draw = torch.Generator().manual_seed(0)
    weight, rows = torch.randn(2, 2 * BLOCK, 4 * BLOCK, generator=draw)
    bias = torch.randn(len(weight), generator=draw)
    expected = float32(weight, bias)(rows)
    try:
        return bool((int8(weight, bias)(rows) - expected).norm() < MOST_ERROR * expected.norm())
    except (AttributeError, RuntimeError, TypeError):
        return False
