"""What the judge learns from: ticked or scored answers, read from data folders."""

import json
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from scoring.auto.moves import claim_statement, move_statements
from scoring.text.splitting import statements
from scoring.types import Coverage

DATA = Path(__file__).with_name("data")
VERDICTS = {2: Coverage.COVERED, 1: Coverage.PARTLY, 0: Coverage.MISSING, -1: Coverage.WRONG}
USUALLY_STATED = 0.5
"""How much of a model answer the usual answer states."""

Row = dict[str, Any]


class Tick(NamedTuple):
    statement: str
    verdict: Coverage
    decided_at: Sequence[int] = ()
    """Where the clauses that decide it end in the answer, if that is known."""


@dataclass(frozen=True)
class Example:
    answer: str
    ticks: Sequence[Tick] = ()
    model_answers: Sequence[Sequence[str]] = ()
    """The statements of each, where only the answer's score is known."""
    share: float = 0.0
    """That score, from 0 to 1."""
    strictness: float = 1.0
    """The score is taken for the credit to this power, so that lenient raters do not teach lenient verdicts."""

    @property
    def statements(self) -> list[str]:
        return [*(tick.statement for tick in self.ticks), *(each for model in self.model_answers for each in model)]


class Lesson(NamedTuple):
    """A row of prompts.jsonl, and its rows of answers.jsonl."""

    prompt: Row
    answers: list[Row]
    strictness: float
    """That of the whole folder's scores."""


def read_lessons(folder: Path) -> list[Lesson]:
    def rows(name: str) -> list[Row]:
        return [json.loads(line) for line in (folder / name).read_text(encoding="utf-8").split("\n") if line]

    answers = defaultdict(list)
    for answer in rows("answers.jsonl"):
        if answer["text"].strip():
            answers[answer["prompt_id"]].append(answer)
    classes = [(prompt, answers[prompt["prompt_id"]]) for prompt in rows("prompts.jsonl")]
    usual = fmean(_share(prompt, answer) for prompt, own in classes for answer in own)
    return [Lesson(*each, math.log(usual, USUALLY_STATED)) for each in classes]


def _share(prompt: Row, answer: Row) -> float:
    low, high = prompt["min_score"], prompt["max_score"]
    return (fmean(answer["ratings"]["comprehension"]) - low) / (high - low)


def labelled(lesson: Lesson) -> Iterator[Example]:
    """Each answer with its ticks if it has any, and else with its score."""
    prompt = lesson.prompt
    models = list(map(statements, prompt["model_answers"]))
    for answer in lesson.answers:
        if "moves" in answer:
            yield Example(answer["text"], _moves(prompt, answer))
        elif points := answer.get("points"):
            places = answer.get("decided_at", [()] * len(points))
            ticks = list(map(Tick, prompt["key_points"], map(VERDICTS.__getitem__, points), places))
            yield Example(answer["text"], ticks, models, fmean(max(0, point) for point in points) / 2)
        else:
            yield Example(answer["text"], (), models, _share(prompt, answer), lesson.strictness)


def _moves(prompt: Row, answer: Row) -> list[Tick]:
    """In the order in which the judge is asked: the moves, and then the passage's claims, where they are labelled."""
    wording = move_statements(prompt["question"])
    statements = [*wording.values(), *map(claim_statement, prompt.get("claims", ()))]
    labels = [*(answer["moves"][move] for move in wording), *answer.get("claims", ())]
    places = [*(answer["decided_at"][move] for move in wording), *answer.get("claims_decided_at", ())]
    return list(map(Tick, statements, map(VERDICTS.__getitem__, labels), places))


def is_held_out(lesson: Lesson) -> bool:
    """One ticked prompt in twelve is never taught, so that it can calibrate the judge and test it."""
    is_ticked = bool(lesson.prompt.get("key_points") or lesson.prompt.get("opinion"))
    return is_ticked and zlib.crc32(lesson.prompt["prompt_id"].encode()) % 12 == 0
