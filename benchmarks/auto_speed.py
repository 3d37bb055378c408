"""`auto` against other ways to do its work, and what its lower precision costs."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from statistics import fmean
from typing import Any

import scoring
from benchmarks.auto_baselines import ready_made_judges, released_auto
from benchmarks.essays import new_essays
from scoring import AXES, Options, Prompt, Target
from scoring.agreement import qwk
from scoring.evaluation.folder import Question, read_folder

ESSAYS = 300
BASELINE_SHARE = 10
"""A baseline takes minutes on all the essays, so it is timed on every tenth."""
WORDS_ONLY = Options(encoder=None, entailment=None)

Lines = Iterator[tuple[str, str]]


def measure() -> list[tuple[str, str]]:
    questions = read_folder(Path(str(files("essaygrader") / "demo")))
    prompt = _prompt(questions[1])
    prompt = replace(prompt, key_points=prompt.key_points[:4])
    return [*learning(prompt), *with_models(prompt), *precision_cost(questions)]


def learning(prompt: Prompt) -> Lines:
    essays, draw = new_essays(3000, "learning"), random.Random(0)
    measurements = scoring.measure(prompt, essays, options=WORDS_ONLY)

    def relearn(size: int) -> float:
        targets = [Target(axis, known={index: draw.randint(1, 5) for index in range(size)}) for axis in AXES]
        return min(_seconds(scoring.combine, prompt, essays[:size], measurements[:size], targets) for _ in range(3))

    small, middle, large = map(relearn, (300, 1000, 3000))
    yield "auto relearning four axes from 1,000 rated essays", f"{middle:.2f} s"
    yield "auto relearning from 3,000 rated essays", f"{large / small:.1f}× the time of 300 ({large:.2f} s)"


def with_models(prompt: Prompt) -> Lines:
    essays = new_essays(ESSAYS, "models")
    scoring.score(prompt, new_essays(1, "warm"))
    ours = _seconds(scoring.score, prompt, essays)
    some = essays[::BASELINE_SHARE]
    for name, seconds in ({"version 0.1.0": released_auto(prompt, some)} | ready_made_judges(prompt, some)).items():
        theirs = BASELINE_SHARE * seconds
        yield (
            f"All of auto on {ESSAYS} new essays with four key points, against {name}",
            f"{theirs / ours:.1f}× ({ours:.0f} s of CPU, {theirs:.0f} s)",
        )


def precision_cost(questions: Sequence[Question]) -> Lines:
    def agreement(question: Question, precision: str | None) -> float:
        texts = [answer.text for answer in question.answers]
        results = scoring.score(_prompt(question), texts, options=Options(precision=precision))
        return qwk([answer.final("comprehension") for answer in question.answers], [r.score for r in results]) or 0

    fast, full = (fmean(agreement(question, precision) for question in questions) for precision in (None, "float32"))
    yield "auto's QWK on the demo with key points", f"{fast - full:+.3f} from full precision ({fast:.3f}, {full:.3f})"


def _prompt(question: Question) -> Prompt:
    return Prompt(question.text, question.model_answers, question.reference_text, question.key_points)


def _seconds(work: Callable[..., object], *args: Any, **kwargs: Any) -> float:
    start = time.process_time()
    work(*args, **kwargs)
    return time.process_time() - start
