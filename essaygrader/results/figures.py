from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache


@lru_cache(maxsize=4096)  # A table of thousands has few different figures.
def figure(value: float | str | None) -> str:
    """A score or points for reading: two decimals at most, rounded half up, and a dash for none."""
    if value is None or isinstance(value, str):  # A tick's sign stands as it is.
        return value or "–"
    return f"{Decimal(f'{value + 0.0:.8f}').quantize(Decimal('0.01'), ROUND_HALF_UP).normalize():f}"


def unrounded(value: float, score: int) -> str:
    """A machine's value to one decimal, which never looks as if it should round to another score than it does."""
    return f"{min(value, score + 0.4):.1f}"


def out_of(points: float | None, full: float) -> str:
    return f"{figure(points)} / {figure(full)}"
