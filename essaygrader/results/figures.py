from decimal import ROUND_HALF_UP, Decimal


def figure(value: float | None) -> str:
    """A score or points for reading: two decimals at most, rounded half up, and a dash for none."""
    if value is None:
        return "–"
    return f"{Decimal(f'{value:.8f}').quantize(Decimal('0.01'), ROUND_HALF_UP).normalize():f}"


def unrounded(value: float, score: int) -> str:
    """A machine's value to one decimal, which never looks as if it should round to another score than it does."""
    return f"{min(value, score + 0.4):.1f}"
