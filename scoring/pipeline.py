"""The library's entry points. They check the caller's input and keep blank answers away from the methods."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import TypeVar

from scoring.registry import get_method
from scoring.text import is_blank, key_points_of
from scoring.types import AXES, Evidence, InputError, Measurement, Options, Progress, Prompt, Result, Target

Given = TypeVar("Given")

TICKS = (2, 1, 0, -1, None)
"""A data folder's -1, stated wrongly, earns as much as 0."""


def score(
    prompt: Prompt,
    answers: Sequence[str],
    method: str = "auto",
    axis: str = "comprehension",
    known: Mapping[int, float] | None = None,
    options: Options | None = None,
    progress: Progress | None = None,
    known_points: Mapping[int, Sequence[int | None]] | None = None,
) -> list[Result]:
    """Score a class on one axis. By an answer's index, `known` has people's scores and `known_points` their ticks."""
    answers = _texts(answers)
    target = Target(axis, prompt.scale, {} if known is None else known, {} if known_points is None else known_points)
    _check_target(prompt, target, len(answers))  # Before the slow step, not after it.
    measurements = measure(prompt, answers, method, options, progress)
    [results] = combine(prompt, answers, measurements, [target], method)
    return [
        replace(result, evidence=explain(prompt, answer, measurement, method, options, result))
        for answer, measurement, result in zip(answers, measurements, results, strict=True)
    ]


def measure(
    prompt: Prompt,
    answers: Sequence[str],
    method: str = "auto",
    options: Options | None = None,
    progress: Progress | None = None,
) -> list[Measurement]:
    """The slow step: look at each answer on its own. A blank answer's measurement is empty."""
    scorer, answers = get_method(method), _texts(answers)
    measurements: list[Measurement] = [{} for _ in answers]
    if written := _written(answers):
        found = scorer.measure(prompt, [answers[i] for i in written], options or Options(), progress or _ignore)
        for index, measurement in zip(written, found, strict=True):
            measurements[index] = measurement
    return measurements


def combine(
    prompt: Prompt,
    answers: Sequence[str],
    measurements: Sequence[Measurement],
    targets: Sequence[Target],
    method: str = "auto",
) -> list[list[Result]]:
    """The quick step: from the whole class's measurements and ratings, a list of results for each target."""
    scorer, answers = get_method(method), _texts(answers)
    if len(measurements) != len(answers):
        raise InputError(f"There are {len(answers)} answers but {len(measurements)} measurements.")
    for target in targets:
        _check_target(prompt, target, len(answers))
    tables = [[Result()] * len(answers) for _ in targets]
    if not (written := _written(answers)):
        return tables

    def renumber(given: Mapping[int, Given]) -> dict[int, Given]:
        return {new: given[old] for new, old in enumerate(written) if old in given}

    renumbered = [
        replace(each, known=renumber(each.known), known_points=renumber(each.known_points)) for each in targets
    ]
    scored = scorer.combine(prompt, [answers[i] for i in written], [measurements[i] for i in written], renumbered)
    for table, results in zip(tables, scored, strict=True):
        for index, result in zip(written, results, strict=True):
            table[index] = result if result.twin is None else replace(result, twin=written[result.twin])
    return tables


def explain(
    prompt: Prompt,
    answer: str,
    measurement: Measurement,
    method: str = "auto",
    options: Options | None = None,
    result: Result | None = None,
) -> Evidence | None:
    """The reasons behind one answer's score, if the method gives any. No model is loaded.

    Given the answer's `result`, the verdicts are its own, which people's ticks may have changed.
    """
    scorer = get_method(method)
    return None if is_blank(answer) else scorer.explain(prompt, answer, measurement, options or Options(), result)


def _texts(answers: Iterable[str]) -> list[str]:
    if isinstance(answers, str | bytes | Mapping):
        raise InputError(f"answers must be a list of texts, not one {type(answers).__name__}.")
    texts = list(answers)
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"Answer {index} is {text!r}, not a text. Give a missing answer as an empty text.")
    return texts


def _check_target(prompt: Prompt, target: Target, class_size: int) -> None:
    low, high = target.scale
    if target.axis not in AXES:
        raise InputError(f"Unknown axis {target.axis!r}. Choose from: {', '.join(AXES)}.")
    if low >= high:
        raise InputError(f"The scale must run from a lower score to a higher one, not {target.scale}.")
    _check_indices("known", target.known, class_size, "its score, such as {3: 5}")
    for index, rating in target.known.items():
        if not (isinstance(rating, Real) and low <= rating <= high):
            raise InputError(f"known gives answer {index} the score {rating!r}, outside the scale of {low} to {high}.")
    _check_indices("known_points", target.known_points, class_size, "its ticks, such as {3: [2, 0, 1]}")
    count = len(key_points_of(prompt))
    for index, ticks in target.known_points.items():
        if not (isinstance(ticks, Collection) and len(ticks) == count and all(tick in TICKS for tick in ticks)):
            raise InputError(
                f"known_points gives answer {index} {ticks!r}, and not a 2, 1 or 0 for each of {count} points."
            )


def _check_indices(name: str, given: object, class_size: int, meaning: str) -> None:
    if not isinstance(given, Mapping):
        raise InputError(f"{name} must map an answer's index to {meaning}.")
    for index in given:
        if not (isinstance(index, Integral) and 0 <= int(index) < class_size):
            raise InputError(f"{name} has the index {index!r}, but there are {class_size} answers, counted from 0.")


def _written(answers: Sequence[str]) -> list[int]:
    return [index for index, answer in enumerate(answers) if not is_blank(answer)]


def _ignore(stage: str, done: int, total: int) -> None:
    pass
