"""The machine's verdicts, as ticks on a scheme's key points."""

from collections.abc import Sequence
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
    chances: Sequence[float]
    """That a person would give each tick, from 0 to 2. Empty where it comes from words alone."""
    is_wrong: bool
    expected: float
    """The tick before it is rounded to one that can be given. Essays are sorted by it."""

    @property
    def is_unsure(self) -> bool:
        return not self.chances or self.chances[self.tick] < SURE_FROM

    def variance(self, point: KeyPoint) -> float:
        """Of what the key point earns, about what this tick earns."""
        earned = point.worth(self.tick)
        return sum(chance * (point.worth(tick) - earned) ** 2 for tick, chance in enumerate(self.chances))


def machine_ticks(
    points: Sequence[KeyPoint], coverage: Sequence[str], chances: Sequence[Sequence[float]]
) -> dict[str, MachineTick]:
    """By key. Empty if the verdicts are not on these key points."""
    if len(coverage) != len(points):
        return {}
    rows = zip(points, coverage, chances or [()] * len(points), strict=True)
    return {point.key: _tick(point, verdict, each) for point, verdict, each in rows}


def likeliest_tick(point: KeyPoint, verdict: str, by_verdict: Sequence[float]) -> int:
    """The one that a person is likeliest to give, and of two as likely the higher."""
    if not by_verdict:  # Words alone say "partly" whenever they cannot tell, and a person seldom does.
        return 2 if verdict == Coverage.COVERED else 0
    absent, partly, stated = _by_tick(point, by_verdict)
    return 2 if stated >= partly and stated >= absent else 1 if partly >= absent else 0


def coverage_of(tick: int, verdict: str) -> Coverage:
    return Coverage.WRONG if not tick and verdict == Coverage.WRONG else COVERAGE_OF[tick]


def _by_tick(point: KeyPoint, by_verdict: Sequence[float]) -> tuple[float, float, float]:
    """Without partial credit, a point partly stated earns nothing."""
    if point.partial is None:
        return sum(by_verdict[1:]), 0, by_verdict[0]
    return sum(by_verdict[2:]), by_verdict[1], by_verdict[0]


def _tick(point: KeyPoint, verdict: str, by_verdict: Sequence[float]) -> MachineTick:
    tick, chances = likeliest_tick(point, verdict, by_verdict), _by_tick(point, by_verdict) if by_verdict else ()
    expected = chances[1] + 2 * chances[2] if chances else TICK_OF.get(verdict, 0)
    return MachineTick(tick, chances, coverage_of(tick, verdict) is Coverage.WRONG, expected)
