"""From one answer to its measurement: all that `combine` and `explain` need to know of it."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scoring.auto.gaming import Doubt, suspicions
from scoring.auto.key import Key
from scoring.auto.meaning import Meaning, meanings_of
from scoring.auto.packing import pack_direction, pack_set
from scoring.auto.passage import Passage, runs
from scoring.auto.verdicts import Judgement, by_judge, by_words
from scoring.auto.wording import nearest_model, wording_signals
from scoring.auto.writing import find_slips, writing_signals
from scoring.models import encoder, judge
from scoring.models.cache import digest, remembered_bytes
from scoring.types import Measurement, Options, Progress, Prompt


def chosen_models(prompt: Prompt, options: Options) -> tuple[Path | str | None, Path | str | None]:
    """The encoder and the judge's model. With only a reference text, there is nothing to judge."""
    encoding = encoder.DEFAULTS[prompt.language] if options.encoder == "default" else options.encoder
    judging = judge.DEFAULTS[prompt.language] if options.entailment == "default" else options.entailment
    return encoding, judging if prompt.model_answers or prompt.key_points else None


class Measurer:
    """Measures the answers to one prompt, with whichever models are turned on."""

    def __init__(self, key: Key, options: Options, progress: Progress) -> None:
        encoding, judging = chosen_models(key.prompt, options)
        self._key = key
        self._encoder = encoder.Encoder(encoding, options.cache, progress) if encoding else None
        self._judge = judge.Judge(judging, options.precision, options.cache, progress) if judging else None
        self._source = digest([key.id, *(model and model.source for model in (self._encoder, self._judge))]).hex()

    def measure(self, answers: Sequence[str]) -> list[Measurement]:
        """The latest are remembered, so that scoring again after a new rating reads nothing twice."""
        return list(map(json.loads, remembered_bytes(self._source, answers, self._measure)))

    def _measure(self, texts: list[str]) -> list[bytes]:
        key = self._key
        answers = [key.read(text) for text in texts]
        meanings = meanings_of(self._encoder, key, answers) if self._encoder else [Meaning()] * len(answers)
        judgements = by_judge(self._judge, key, answers) if self._judge else [by_words(key, each) for each in answers]
        found = zip(answers, meanings, judgements, strict=True)
        return [json.dumps(_measurement(key, *each)).encode() for each in found]


def _measurement(key: Key, answer: Passage, meaning: Meaning, judgement: Judgement) -> Measurement:
    slips, doubts = find_slips(answer, key.language), suspicions(key, answer, meaning, judgement)
    signals = wording_signals(key, answer) | meaning.signals | judgement.signals | writing_signals(key, answer, slips)
    own_words = (f"{word} {affirmed}" for word, affirmed in answer.stated if word not in key.question.words)
    prints = {"words": pack_set(own_words), "pairs": pack_set(map(" ".join, runs(["", *answer.surfaces, ""], 2)))}
    if meaning.topic is not None:
        prints["topic"] = pack_direction(meaning.topic)
    if judgement.signals:
        prints["verdicts"] = pack_direction(np.concatenate([point.state for point in judgement.points]))
    return {
        "signals": {name: round(value, 4) for name, value in signals.items()},
        "prints": prints,
        "is_open": key.is_open,
        "basis": "key points" if key.prompt.key_points else "open" if key.is_open else "model answer",
        "own_wording": pack_set(set(answer.shingles) - key.shared_wording),
        "flags": [flag.value for flag in doubts],
        "worthless": Doubt.SURE in doubts.values(),
        "chances": [point.chances.round(3).tolist() for point in judgement.points],
        "sentences": [
            answer.sentences[min(point.sentence, len(answer.sentences) - 1)].span for point in judgement.points
        ],
        "slips": [[slip.value, *span] for slip, span in slips],
        "model": _nearest_model_answer(key, answer) if judgement.model is None else judgement.model,
    }


def _nearest_model_answer(key: Key, answer: Passage) -> int | None:
    """Its index among the key's models. The key points stand in only where there is no model answer."""
    return key.models.index(nearest_model(key, answer, key.model_answers or key.models)) if key.models else None
