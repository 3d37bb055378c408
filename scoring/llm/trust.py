"""How far to trust a model before anyone has marked: it marks a sample whose labels are known.

The sample is model-written and model-labelled. Its wrong answers are often long and full of the right terms, and its
right ones short and reworded, so that a model which goes by looks does badly.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scoring.agreement import qwk
from scoring.llm.failures import ReadingError
from scoring.llm.reader import Attempt, outages, read
from scoring.llm.request import Task
from scoring.types import Coverage, Options, Prompt

SAMPLE_FILE = Path(__file__).with_name("sample.json")
USELESS, CAPABLE = 0.5, 0.95
"""The QWK up to which a model gets no weight, and from which it gets the most. Guessing seldom reaches the first."""
MOST_WEIGHT = 0.85
LEAST_READ = 2 / 3
"""The share of the sample that a model must get through for its agreement to mean anything."""
TICKS: dict[str, int] = {Coverage.COVERED: 2, Coverage.PARTLY: 1, Coverage.MISSING: 0, Coverage.WRONG: 0}


class Labelled(NamedTuple):
    text: str
    score: int
    """For comprehension, from 1 to 5."""
    verdicts: list[str]


@dataclass(frozen=True)
class Trust:
    """How a model did on the sample of one language."""

    answers: int
    read: int
    score_qwk: float | None
    point_qwk: float | None
    """Over the verdicts that were not void."""
    void_share: float

    @property
    def score_weight(self) -> float:
        return _weight(self.score_qwk)

    @property
    def point_weight(self) -> float:
        return _weight(self.point_qwk)


def sample(language: str) -> Iterator[tuple[Prompt, list[Labelled]]]:
    for each in json.loads(SAMPLE_FILE.read_text(encoding="utf-8"))[language]:
        prompt = Prompt(each["question"], [each["model_answer"]], key_points=each["key_points"], language=language)
        yield prompt, [Labelled(*answer) for answer in each["answers"]]


def check(language: str, options: Options, remember: bool = False) -> Trust:
    """Raises ReadingError if the server, and not the model, kept too much of the sample from being read."""
    marked: list[tuple[Labelled, Attempt]] = []
    for prompt, answers in sample(language):
        batches = read(Task.of(prompt), [answer.text for answer in answers], options, remember)
        attempts = [attempt for batch in batches for attempt in batch]
        if len(failed := outages(attempts)) > (1 - LEAST_READ) * len(attempts):
            raise failed[-1]
        marked += zip(answers, attempts, strict=True)
    readings = [(answer, each) for answer, each in marked if not isinstance(each, ReadingError)]
    scores = [((answer.score - 1) / 4, each["shares"].get("comprehension")) for answer, each in readings]
    ticks = [
        (TICKS[label], TICKS[verdict["coverage"]] if verdict else None)
        for answer, each in readings
        for label, verdict in zip(answer.verdicts, each["points"], strict=True)
    ]
    return Trust(
        answers=len(marked),
        read=len(readings),
        score_qwk=_agreement(scores, len(marked)),
        point_qwk=_agreement(ticks, sum(len(answer.verdicts) for answer, _ in marked)),
        void_share=sum(given is None for _, given in ticks) / (len(ticks) or 1),
    )


def _agreement(pairs: Sequence[tuple[float, float | None]], asked: int) -> float | None:
    given = [pair for pair in pairs if pair[1] is not None]
    return qwk(*zip(*given, strict=True)) if len(given) >= LEAST_READ * asked else None


def _weight(agreement: float | None) -> float:
    return float(np.interp(agreement or 0, [USELESS, CAPABLE], [0, MOST_WEIGHT]))
