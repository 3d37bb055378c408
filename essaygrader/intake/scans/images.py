"""Pages and their areas as pictures. They are cut when asked for, so an area that is redrawn holds for every paper."""

import math
from collections.abc import Sequence

import numpy as np

from essaygrader.errors import still_there
from essaygrader.handwriting import imaging
from essaygrader.handwriting.imaging import Grey
from essaygrader.handwriting.types import Box
from essaygrader.intake.scans.models import Area, Cut, Page, Picture, SideFit


def page_image(page_id: int, turn: int = 0) -> Grey:
    jpeg = still_there(Picture.objects.all(), page=page_id).jpeg
    return np.ascontiguousarray(np.rot90(imaging.from_jpeg(jpeg), turn))


def place_of(area: Area, image: Grey, fit: SideFit) -> Box:
    """On a page that has slipped from where the sample lay. It is never empty."""
    height, width = image.shape
    left, top, right, bottom = area.box
    xs = np.clip([(left + fit.right) * width, (right + fit.right) * width], 0, width - 1)
    ys = np.clip([(top + fit.down) * height, (bottom + fit.down) * height], 0, height - 1)
    return Box(math.floor(xs[0]), math.floor(ys[0]), math.floor(xs[1]) + 1, math.floor(ys[1]) + 1)


def area_image(page: Page, area: Area, covers: Sequence[Area] = ()) -> Grey:
    """The covers are painted over, in the colour of the paper."""
    image = page_image(page.pk, page.turn)
    paper = np.median(image[::16, ::16])
    for cover in covers:
        imaging.cut(image, place_of(cover, image, page.as_side(cover.side)))[:] = paper
    return imaging.cut(image, place_of(area, image, page.as_side(area.side)))


def answer_image(cut: Cut) -> Grey:
    """Without the id and the hidden areas, even where they lie within the answer's."""
    sides = [cut.area.side]
    if not cut.page.as_side(cut.area.side).suits:
        sides += cut.page.sides_suited  # It was imported out of its place, and has the name where its own side does.
    covers = Area.objects.filter(stack=cut.area.stack_id, side__in=sides).exclude(kind=Area.Kind.ANSWER)
    return area_image(cut.page, cut.area, list(covers))


def answer_jpeg(cut: Cut) -> bytes:
    """Cut and encoded afresh, so that nothing else of the page is in the file."""
    return imaging.to_jpeg(answer_image(cut))
