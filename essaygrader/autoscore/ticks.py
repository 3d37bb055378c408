"""The machine's verdicts, as ticks on a scheme's key points."""

from collections.abc import Sequence
from functools import cache
from operator import mul
from typing import NamedTuple

from essaygrader.exams.scheme import KeyPoint, Tick
from scoring import Coverage

SURE_FROM = 0.7
"""A verdict with less confidence is shown as one that a person should check."""

TICK_OF: dict[str, Tick] = {Coverage.COVERED: Tick.STATED, Coverage.PARTLY: Tick.PARTLY}
COVERAGE_OF = (Coverage.MISSING, Coverage.PARTLY, Coverage.COVERED)
"""By tick."""


class MachineTick(NamedTuple):
    tick: int
    chances: dict[int, float]
    """That a person would give each tick. Empty where it comes from words alone."""
    is_wrong: bool
    expected: float
    """The tick before it is rounded to one that can be given. Essays are sorted by it."""

    @property
    def is_unsure(self) -> bool:
        return self.chances.get(self.tick, 0) < SURE_FROM

    @property
    def coverage(self) -> Coverage:
        return Coverage.WRONG if self.is_wrong else COVERAGE_OF[self.tick]

    def variance(self, point: KeyPoint) -> float:
        """Of what the key point earns, about what this tick earns."""
        earned = point.worth(self.tick)
        return sum(chance * (point.worth(tick) - earned) ** 2 for tick, chance in self.chances.items())


def machine_ticks(
    points: Sequence[KeyPoint], coverage: Sequence[str], chances: Sequence[Sequence[float]]
) -> dict[str, MachineTick]:
    """By key. Empty if the verdicts are not on these key points."""
    if len(coverage) != len(points):
        return {}
    rows = zip(points, coverage, chances or [()] * len(points), strict=True)
    return {point.key: _tick(point, verdict, each) for point, verdict, each in rows}


def _tick(point: KeyPoint, verdict: str, by_verdict: Sequence[float]) -> MachineTick:
    """The tick that a person is likeliest to give."""
    chances: dict[int, float] = {}
    if by_verdict:
        for tick, chance in zip(_ticks_on(point.scale), by_verdict, strict=False):
            chances[tick] = chances.get(tick, 0) + chance
        tick, expected = max(chances, key=chances.__getitem__), sum(map(mul, chances, chances.values()))
    else:  # Words alone say "partly" whenever they cannot tell, and a person seldom does.
        expected = TICK_OF.get(verdict, 0)
        tick = 0 if verdict == Coverage.PARTLY else int(expected)
    return MachineTick(tick, chances, not tick and verdict == Coverage.WRONG, expected)


@cache
def _ticks_on(scale: range) -> list[int]:
    """For each verdict. Without partial credit, a point partly stated earns nothing."""
    ticks = [int(TICK_OF.get(verdict, Tick.ABSENT)) for verdict in Coverage]
    return [tick if tick in scale else 0 for tick in ticks]
