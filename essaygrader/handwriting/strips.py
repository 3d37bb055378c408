"""Lines of writing as the recogniser takes them: horizontal, and without the print around them."""

from typing import NamedTuple

import numpy as np

from essaygrader.handwriting.imaging import INK, Grey
from essaygrader.handwriting.types import Box


class Strip(NamedTuple):
    image: Grey
    box: Box
    """Where the line is on the page."""
    opens_paragraph: bool = False
    cell_ends: tuple[int, ...] = ()
    """Where each written cell of a grid ends in the image."""
    stops: tuple[tuple[float, str], ...] = ()
    """Where in the image a 、 or 。 is seen by its shape, since the recogniser often passes over them."""


def stop_shaped_like(ink: Grey) -> str:
    """A ring, or at least a round blot, or else a stroke."""
    ys, xs = np.nonzero(ink < INK)
    if len(xs) < 3:
        return "、"
    narrow, wide = np.linalg.eigvalsh(np.cov(xs, ys))
    return "。" if narrow > 0.4 * wide else "、"
