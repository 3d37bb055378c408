"""The library's entry points. They check the caller's input and keep blank answers away from the methods."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real

from scoring.registry import get_method
from scoring.text import is_blank
from scoring.types import AXES, Evidence, InputError, Measurement, Options, Progress, Prompt, Result, Target


def score(
    prompt: Prompt,
    answers: Sequence[str],
    method: str = "auto",
    axis: str = "comprehension",
    known: Mapping[int, float] | None = None,
    options: Options | None = None,
    progress: Progress | None = None,
) -> list[Result]:
    """Score a class on one axis. `known` maps an answer's index to the score that a person gave it."""
    answers = _texts(answers)
    target = Target(axis, prompt.scale, {} if known is None else known)
    _check_target(target, len(answers))  # Before the slow step, not after it.
    measurements = measure(prompt, answers, method, options, progress)
    [results] = combine(prompt, answers, measurements, [target], method)
    scorer, options = get_method(method), options or Options()
    for index in _written(answers):
        if evidence := scorer.explain(prompt, answers[index], measurements[index], options):
            results[index] = replace(results[index], evidence=evidence)
    return results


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
        _check_target(target, len(answers))
    tables = [[Result()] * len(answers) for _ in targets]
    if not (written := _written(answers)):
        return tables

    renumbered = [
        replace(target, known={new: target.known[old] for new, old in enumerate(written) if old in target.known})
        for target in targets
    ]
    scored = scorer.combine(prompt, [answers[i] for i in written], [measurements[i] for i in written], renumbered)
    for table, results in zip(tables, scored, strict=True):
        for index, result in zip(written, results, strict=True):
            table[index] = result if result.twin is None else replace(result, twin=written[result.twin])
    return tables


def explain(
    prompt: Prompt, answer: str, measurement: Measurement, method: str = "auto", options: Options | None = None
) -> Evidence | None:
    """The reasons behind one answer's score, if the method gives any. No model is loaded."""
    scorer = get_method(method)
    return None if is_blank(answer) else scorer.explain(prompt, answer, measurement, options or Options())


def _texts(answers: Iterable[str]) -> list[str]:
    if isinstance(answers, str | bytes | Mapping):
        raise InputError(f"answers must be a list of texts, not one {type(answers).__name__}.")
    texts = list(answers)
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"Answer {index} is {text!r}, not a text. Give a missing answer as an empty text.")
    return texts


def _check_target(target: Target, class_size: int) -> None:
    low, high = target.scale
    if target.axis not in AXES:
        raise InputError(f"Unknown axis {target.axis!r}. Choose from: {', '.join(AXES)}.")
    if low >= high:
        raise InputError(f"The scale must run from a lower score to a higher one, not {target.scale}.")
    if not isinstance(target.known, Mapping):
        raise InputError("known must map an answer's index to its score, such as {3: 5}.")
    for index, rating in target.known.items():
        if not (isinstance(index, Integral) and 0 <= index < class_size):
            raise InputError(f"known has the index {index!r}, but there are {class_size} answers, counted from 0.")
        if not (isinstance(rating, Real) and low <= rating <= high):
            raise InputError(f"known gives answer {index} the score {rating!r}, outside the scale of {low} to {high}.")


def _written(answers: Sequence[str]) -> list[int]:
    return [index for index, answer in enumerate(answers) if not is_blank(answer)]


def _ignore(stage: str, done: int, total: int) -> None:
    pass
