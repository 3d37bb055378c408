"""`auto` against plain transformers doing only its entailment step, and what its lower precision costs."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from statistics import fmean
from typing import Any

import scoring
from benchmarks.essays import new_essays
from scoring import AXES, Options, Prompt, Target
from scoring.agreement import qwk
from scoring.evaluation.folder import Question, read_folder
from scoring.models import judge
from scoring.models.loading import load

ESSAYS = 300
BASELINE_SHARE = 10
"""The baseline takes minutes on all the essays, so it is timed on every tenth."""
BASELINE_BATCH = 8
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
    from scoring.models.linear import fastest_precision

    essays = new_essays(ESSAYS, "models")
    baseline = BASELINE_SHARE * _plain_transformers(essays[::BASELINE_SHARE], prompt.key_points)
    fastest = fastest_precision()
    for precision in (fastest, "int8") if fastest == "bfloat16" else (fastest,):
        options = Options(precision=precision)
        scoring.score(prompt, new_essays(1, "warm"), options=options)
        # Other essays each time, so that no sentence vector is remembered.
        seconds = _seconds(scoring.score, prompt, new_essays(ESSAYS, precision), options=options)
        yield (
            f"All of auto on {ESSAYS} new essays with four key points, in {precision}",
            f"{baseline / seconds:.1f}× plain float32 entailment ({seconds:.0f} s, {baseline:.0f} s)",
        )


def _plain_transformers(essays: Sequence[str], key_points: Sequence[str]) -> float:
    import torch

    loaded = load(judge.DEFAULTS["ja"], lambda *_: None, "AutoModelForSequenceClassification")

    @torch.inference_mode()
    def classify(pairs: list[tuple[str, str]]) -> None:
        for start in range(0, len(pairs), BASELINE_BATCH):
            batch = loaded.tokenizer(pairs[start : start + BASELINE_BATCH], padding=True, return_tensors="pt")
            loaded.network(**batch.to(loaded.network.device)).logits.softmax(dim=1).tolist()

    pairs = [(essay, point) for essay in essays for point in key_points]
    classify(pairs[:1])
    return _seconds(classify, pairs)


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
