"""Linear layers in the lowest precision that this CPU multiplies quickly."""

from collections.abc import Callable

import scipy.linalg
import torch
from torch import Tensor

Linear = Callable[[Tensor], Tensor]
"""Takes and gives float32, a row for each token."""

BLOCK = 64
_SIGNS = torch.randint(2, (BLOCK, 1), generator=torch.Generator().manual_seed(0)) * 2 - 1
_ROTATION = torch.tensor(scipy.linalg.hadamard(BLOCK) / BLOCK**0.5, dtype=torch.float32) * _SIGNS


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
    return (rows.reshape(-1, BLOCK) @ _ROTATION).view(rows.shape)


PRECISIONS = {"float32": float32, "bfloat16": bfloat16, "int8": int8}


def fastest_precision() -> str:
    has_int8 = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return "int8" if has_int8 else "float32"
