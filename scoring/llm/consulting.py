"""Adding the model's readings to the measurements of `auto`."""

from collections.abc import Sequence

from scoring.llm.failures import Failure, ReadingError
from scoring.llm.reader import Attempt, read
from scoring.llm.reply import Reading
from scoring.llm.request import Task
from scoring.llm.trust import Trust, check
from scoring.types import Measurement, Options, Progress, Prompt


def with_reading(measurement: Measurement, reading: Reading, trust: Trust) -> Measurement:
    return measurement | {"llm": {**reading, "score_weight": trust.score_weight, "point_weight": trust.point_weight}}


def consult(
    prompt: Prompt, answers: Sequence[str], measurements: Sequence[Measurement], options: Options, progress: Progress
) -> list[Measurement]:
    """An answer that could not be read keeps its measurement, with a note of why."""
    try:
        trust = check(prompt.language, options, remember=True)
    except ReadingError as error:
        if error.failure is Failure.FORBIDDEN:
            raise
        return [_with_failure(each, error) for each in measurements]
    texts = list(dict.fromkeys(answers))
    attempts: list[Attempt] = []
    for batch in read(Task.of(prompt), texts, options, remember=True):
        attempts += batch
        progress("measure", len(attempts), len(texts))
    by_text = dict(zip(texts, attempts, strict=True))
    return [
        _with_failure(each, attempt) if isinstance(attempt, ReadingError) else with_reading(each, attempt, trust)
        for each, attempt in zip(measurements, map(by_text.__getitem__, answers), strict=True)
    ]


def _with_failure(measurement: Measurement, error: ReadingError) -> Measurement:
    return measurement | {"notes": [error.failure.value]}
