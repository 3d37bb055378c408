"""Reading a data folder: prompts.jsonl and answers.jsonl, as docs/library.md describes them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from scoring.agreement import round_half_up
from scoring.jsonlines import json_lines
from scoring.text import is_blank
from scoring.types import AXES, LANGUAGES, InputError

WIDEST_SCALE = 1000


@dataclass(frozen=True)
class Answer:
    id: str
    text: str
    ratings: Mapping[str, tuple[int | None, ...]]
    """For each axis, one score per rater."""
    settled: Mapping[str, int]
    """Final scores that a person decided, in place of the raters' mean."""

    def final(self, axis: str) -> int | None:
        given = [rating for rating in self.ratings.get(axis, ()) if rating is not None]
        return self.settled.get(axis, round_half_up(fmean(given)) if given else None)

    def rating(self, axis: str, rater: int) -> int | None:
        ratings = self.ratings.get(axis, ())
        return ratings[rater] if rater < len(ratings) else None


@dataclass(frozen=True)
class Question:
    """A prompt and its answers. Unlike a `Prompt`, it may have nothing to score them against."""

    id: str
    language: str
    text: str
    model_answers: tuple[str, ...]
    reference_text: str
    key_points: tuple[str, ...]
    synonyms: tuple[tuple[str, ...], ...]
    scale: tuple[int, int]
    answers: list[Answer]
    opinion: bool = False


def read_folder(folder: Path) -> list[Question]:
    questions: dict[str, Question] = {}
    for row in _rows(folder / "prompts.jsonl"):
        question = _question(row)
        if questions.setdefault(question.id, question) is not question:
            raise row.error(f"the prompt_id {question.id!r} is used twice.")
    for row in _rows(folder / "answers.jsonl"):
        if (prompt_id := row.id("prompt_id")) not in questions:
            raise row.error(f"the prompt_id {prompt_id!r} is not in prompts.jsonl.")
        question = questions[prompt_id]
        question.answers.append(_answer(row, question.scale))
    if not any(question.answers for question in questions.values()):
        raise InputError(f"{folder / 'answers.jsonl'} has no answers in it.")
    return list(questions.values())


@dataclass(frozen=True)
class _Row:
    fields: dict[str, Any]
    place: str

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")

    def get(self, name: str, is_valid: Callable[[Any], bool], kind: str, default: Any = None) -> Any:
        """A field, which is required unless it has a default."""
        value = self.fields.get(name)
        if value is None:
            if default is None:
                raise self.error(f"{name} is missing.")
            return default
        if not is_valid(value):
            raise self.error(f"{name} must be {kind}.")
        return value

    def id(self, name: str) -> str:
        return str(self.get(name, lambda value: _is_text(value) or _is_whole(value), "a text or a number")).strip()

    def text(self, name: str) -> str:
        return self.get(name, _is_text, "a text", "")

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(text for text in self.get(name, _is_texts, "a list of texts", []) if not is_blank(text))


def _rows(path: Path) -> Iterator[_Row]:
    try:
        with path.open("rb") as stream:
            for number, fields in json_lines(stream, path):
                yield _Row(fields, f"{path}, line {number}")
    except OSError as error:
        raise InputError(
            f"{path} cannot be read: {error.strerror}. A data folder holds prompts.jsonl and answers.jsonl."
        ) from error


def _question(row: _Row) -> Question:
    low, high = (int(row.get(name, _is_whole, "a whole number")) for name in ("min_score", "max_score"))
    if not 0 < high - low <= WIDEST_SCALE:
        raise row.error(f"max_score must be above min_score, by {WIDEST_SCALE} at most.")
    synonyms = row.get("synonyms", _list_of(_is_texts), "a list of lists of words", [])
    return Question(
        id=row.id("prompt_id"),
        language=row.get("language", lambda value: str(value).lower() in LANGUAGES, " or ".join(LANGUAGES)).lower(),
        text=row.text("question"),
        model_answers=row.texts("model_answers"),
        reference_text=row.text("reference_text"),
        key_points=row.texts("key_points"),
        synonyms=tuple(map(tuple, synonyms)),
        scale=(low, high),
        answers=[],
        opinion=row.get("opinion", lambda value: isinstance(value, bool), "true or false", False),
    )


def _answer(row: _Row, scale: tuple[int, int]) -> Answer:
    def is_score(value: Any) -> bool:
        return value is None or (_is_whole(value) and scale[0] <= value <= scale[1])

    if "text" not in row.fields:
        raise row.error("text is missing.")
    scores = f"from {scale[0]} to {scale[1]}"
    ratings = _by_axis(row, "ratings", _list_of(is_score), f"a list of whole numbers {scores}, one per rater")
    return Answer(
        id=row.id("answer_id"),
        text=row.text("text"),
        ratings={axis: tuple(each) for axis, each in ratings.items()},
        settled=_by_axis(row, "final", is_score, f"a whole number {scores}"),
    )


def _by_axis(row: _Row, name: str, is_valid: Callable[[Any], bool], kind: str) -> dict[str, Any]:
    """The four axes that the methods know. A rubric's other axes are passed over."""
    by_axis = row.get(name, lambda value: isinstance(value, dict), 'an object such as {"comprehension": …}', {})
    inner = _Row({axis.lower(): value for axis, value in by_axis.items()}, f"{row.place}, {name}")
    return {axis: inner.get(axis, is_valid, kind) for axis in AXES if inner.fields.get(axis) is not None}


def _list_of(is_valid: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(is_valid, value))


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_whole(value: Any) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


_is_texts = _list_of(_is_text)
