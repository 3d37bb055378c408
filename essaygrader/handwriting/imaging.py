"""What every layout needs first: white paper, level lines, and where the ink is."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from essaygrader.formats.scans import Page
from essaygrader.handwriting.types import Box

cv2.setNumThreads(1)  # Workers share the machine with the site.

Grey = NDArray[Any]
"""Bytes, from black to white."""

WHITE = 255
INK = 205
"""On whitened paper, whatever is darker was written or printed. A stricter level would lose thin dakuten."""
MOST_SKEW = 5
JPEG_QUALITY = 80


def from_page(page: Page) -> Grey:
    return np.frombuffer(page.pixels, np.uint8).reshape(page.height, page.width)


def from_jpeg(data: bytes | memoryview) -> Grey:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE))


def to_jpeg(image: Grey) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def scaled(image: Grey, factor: float) -> Grey:
    size = [max(1, round(side * factor)) for side in image.shape[::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)


def cut(image: Grey, box: Box) -> Grey:
    return image[max(box.top, 0) : max(box.bottom, 0), max(box.left, 0) : max(box.right, 0)]


def whitened(image: Grey) -> Grey:
    """Divided by the brightness of the paper around each place, which evens out tint and shadow."""
    paper = cv2.blur(cv2.dilate(scaled(image, 1 / 8), np.ones((7, 7), np.uint8)), (7, 7))
    return cv2.divide(image, cv2.resize(paper, image.shape[::-1]), scale=WHITE)


def deepened(white: Grey) -> Grey:
    """Pencil made black, and the grain of the paper white."""
    ink = white[white < INK + 10]
    darkest = float(np.percentile(ink, 10)) if ink.size else 0
    return cv2.LUT(white, np.interp(np.arange(256), [darkest, 240], [0, WHITE]).astype(np.uint8))


def skew_of(white: Grey) -> float:
    """The angle, in degrees, at which the ink falls into the sharpest rows and columns."""
    margin = min(white.shape) // 50  # The shadow of the scanner's own edge is always level.
    ys, xs = np.nonzero(white[margin : -margin or None, margin : -margin or None] < 225)
    if len(ys) < 100:
        return 0
    some = np.random.default_rng(0).integers(len(ys), size=25_000)
    ys, xs = ys[some], xs[some]

    def sharpness(degrees: float) -> float:
        slope = np.tan(np.radians(degrees))
        places = (ys - xs * slope, xs + ys * slope)
        return sum(float(np.square(np.bincount((each - each.min()).astype(int))).sum()) for each in places)

    rough = max(np.arange(-MOST_SKEW, MOST_SKEW + 0.1, 0.2), key=sharpness)
    return float(max(rough + np.arange(-0.15, 0.16, 0.03), key=sharpness))


def rotation(image: Grey, degrees: float) -> NDArray[Any]:
    return cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), degrees, 1)


def levelled(image: Grey, degrees: float) -> Grey:
    if abs(degrees) < 0.04:
        return image
    matrix = rotation(image, degrees)
    return cv2.warpAffine(image, matrix, image.shape[::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def spans(flags: NDArray[Any]) -> list[tuple[int, int]]:
    """The start and the end of each run of true values."""
    edges = np.flatnonzero(np.diff(flags.astype(int), prepend=0, append=0)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def writing_in(image: Grey) -> Box | None:
    """Around what was written in a cell or a line, without specks and the tails of its neighbours."""
    if np.count_nonzero(image < 170) < 8:
        return None
    height, width = image.shape
    rim = 0.13 * min(height, width)
    blots = cv2.connectedComponentsWithStats((image < INK).astype(np.uint8))[2][1:].tolist()
    own = [
        Box(x, y, x + w, y + h)
        for x, y, w, h, area in blots
        if area >= 5 and x + w > rim and y + h > rim and x < width - rim and y < height - rim
    ]
    return around(own) if own else None


def around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
