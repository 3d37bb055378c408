"""A scanned page as it is kept: level, and if it is one of our own sheets, upright and true to scale as well."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from essaygrader.handwriting.answer_sheet import CORNERS, HEIGHT, MARK, SQUARES, WIDTH, Label
from essaygrader.handwriting.imaging import WHITE, Grey, levelled, scaled, skew_of, whitened

PIXELS_PER_MM = 8


def straightened(page: Grey) -> tuple[Grey, Label | None]:
    if (corners := _corner_marks(page)) is not None:
        for turn in range(4):
            matrix = cv2.getPerspectiveTransform(np.array(CORNERS, np.float32), np.roll(corners, turn, axis=0))
            if label := _label(page, matrix):
                matrix = matrix @ np.diag([1 / PIXELS_PER_MM, 1 / PIXELS_PER_MM, 1])
                size, flags = (WIDTH * PIXELS_PER_MM, HEIGHT * PIXELS_PER_MM), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
                return cv2.warpPerspective(page, matrix, size, flags=flags, borderValue=(WHITE,)), label
    return levelled(page, skew_of(whitened(page))), None


def _corner_marks(page: Grey) -> NDArray[Any] | None:
    """Clockwise. In each corner, the outermost solid square of about the right size."""
    side = MARK * max(page.shape) / HEIGHT / 2
    solid = cv2.morphologyEx((scaled(page, 1 / 2) < 120).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    _count, _labels, sizes, middles = cv2.connectedComponentsWithStats(solid)
    is_square = (abs(sizes[:, 2:4] / side - 0.95) < 0.3).all(axis=1) & (sizes[:, 4] > 0.75 * sizes[:, 2] * sizes[:, 3])
    squares = 2 * middles[is_square] + 0.5
    if len(squares) < 4:
        return None
    outermost = [int((squares @ way).argmax()) for way in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return squares[outermost].astype(np.float32) if len(set(outermost)) == 4 else None


def _label(page: Grey, to_pixels: NDArray[Any]) -> Label | None:
    middles = np.array([[(each.x + each.width / 2, each.y + each.height / 2) for each in SQUARES]])
    places = cv2.perspectiveTransform(middles, to_pixels)[0].tolist()
    return Label.from_bits("".join("01"[int(cv2.getRectSubPix(page, (7, 7), at).mean() < 120)] for at in places))
