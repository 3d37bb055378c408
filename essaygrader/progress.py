"""Progress bars for the commands."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from scoring.types import Progress

STAGES_IN_BYTES = ("download", "read", "table")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar on standard error for each stage that takes more than a second."""
    from tqdm import tqdm

    with ExitStack() as stack:
        bars = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                in_bytes = stage in STAGES_IN_BYTES
                unit = "B" if in_bytes else "it"
                bar = tqdm(desc=stage, unit=unit, unit_scale=in_bytes, delay=1, mininterval=0.5, leave=False)
                bars[stage] = stack.enter_context(bar)
            bars[stage].total = total
            bars[stage].update(done - bars[stage].n)
            if done >= total:
                bars.pop(stage).close()

        yield show
