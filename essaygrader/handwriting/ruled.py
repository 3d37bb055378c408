"""Paper with horizontal rules."""

import numpy as np

from essaygrader.handwriting.imaging import INK, WHITE, Grey, cut, deepened, writing_in
from essaygrader.handwriting.rules import extent_of, find_rules, gaps_between, is_about, pitch_of, without_rules
from essaygrader.handwriting.strips import Strip
from essaygrader.handwriting.types import Box, Withheld, WithheldError


def ruled_strips(white: Grey) -> list[Strip]:
    rules = find_rules(white, shortest=151)
    gaps = gaps_between(rules)
    pitch = pitch_of(gaps)
    regular = [index for index, gap in enumerate(gaps) if is_about(gap, pitch)]
    gaps, frame = gaps[regular[0] : regular[-1] + 1], rules[regular[0] : regular[-1] + 2]
    left, right = np.median([extent_of(white, rule) for rule in frame], axis=0).astype(int).tolist()
    clean = without_rules(white, rules)
    _refuse_a_grid(clean[gaps[0][0] : gaps[-1][1]])
    clean = deepened(clean)

    # Where the rules are underlines, the first line stands above them all.
    above = (gaps[0][0] - round(pitch), gaps[0][0])
    if above[0] >= 0 and not (clean[above[0] : above[0] + 3, left:right] < INK).any():
        gaps.insert(0, above)

    found = []
    margin = round(pitch / 4)
    for top, bottom in gaps:
        line = Box(max(left - margin, 0), top + 3, right + margin, bottom + round(pitch / 12))
        if written := writing_in(cut(clean, line)):
            if bottom - top > 1.6 * pitch and written.height > pitch:  # A rule was missed between two lines.
                raise WithheldError(Withheld.NO_LAYOUT)
            found.append((line, written))
    start = min((written.left for _line, written in found), default=0)
    strips, has_ended = [], False
    for line, written in found:
        image = np.pad(cut(cut(clean, line), written), ((4, 4), (10, 10)), constant_values=WHITE)
        strips.append(Strip(image, line, has_ended or written.left - start > 0.7 * written.height))
        has_ended = line.width - written.right > 4 * pitch
    return strips


def _refuse_a_grid(clean: Grey) -> None:
    """Also paint out the sides of a frame, which would be read as strokes."""
    uprights = (clean < 232).mean(axis=0) > 0.9
    edges = np.count_nonzero(np.diff(uprights.astype(int)) == 1)
    if edges > 4:
        raise WithheldError(Withheld.NO_LAYOUT)
    clean[:, np.convolve(uprights, np.ones(7), "same") > 0] = WHITE
