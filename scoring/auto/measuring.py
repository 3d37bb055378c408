"""From one answer to its measurement: all that `combine` and `explain` need to know of it."""

import json
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from scoring.auto.gaming import Doubt, suspicions
from scoring.auto.key import Key
from scoring.auto.meaning import Meaning, meanings_of
from scoring.auto.moves import Argument, find_moves
from scoring.auto.opinion import opinion_doubts, opinion_signals
from scoring.auto.packing import pack_direction, pack_set
from scoring.auto.passage import Passage, runs
from scoring.auto.verdicts import Judgement, by_judge, by_words
from scoring.auto.wording import nearest_model_answer, wording_signals
from scoring.auto.writing import find_slips, writing_signals, wrong_words
from scoring.models import encoder, judge
from scoring.models.cache import digest, remembered_bytes
from scoring.models.loading import fetch
from scoring.text.planted import find_instructions, without_instructions
from scoring.types import Flag, Measurement, Options, Progress, Prompt, Span


def chosen_models(prompt: Prompt, options: Options) -> tuple[Path | str | None, Path | str | None]:
    """The encoder and the judge's model.

    With only a reference text there is nothing to judge, and to the verdicts on key points the encoder adds nothing.
    """
    encoding = encoder.DEFAULTS[prompt.language] if options.encoder == "default" else options.encoder
    language = "ja" if prompt.opinion else prompt.language  # Only the Japanese judge has learnt the moves.
    judging = judge.DEFAULTS[language] if options.entailment == "default" else options.entailment
    if judging and prompt.key_points and not prompt.opinion:
        return None, judging
    return encoding, judging if prompt.model_answers or prompt.key_points or prompt.opinion else None


class Measurer:
    """Measures the answers to one prompt, with whichever models are turned on."""

    def __init__(self, key: Key, options: Options, progress: Progress) -> None:
        encoding, judging = chosen_models(key.prompt, options)
        fetch([encoding, judging], progress)
        adapter = "moves" if key.prompt.opinion else key.language
        self._key = key
        self._encoder = encoder.Encoder(encoding, options.cache, progress) if encoding else None
        self._judge = judge.Judge(judging, adapter, options.precision, options.cache, progress) if judging else None
        self._source = digest([key.id, *(model and model.source for model in (self._encoder, self._judge))]).hex()

    def measure(self, answers: Sequence[str]) -> list[Measurement]:
        """The latest are remembered, so that scoring again after a new rating reads nothing twice."""
        return list(map(json.loads, remembered_bytes(self._source, answers, self._measure)))

    def _measure(self, texts: list[str]) -> list[bytes]:
        key = self._key
        answers = [key.read(without_instructions(text)) for text in texts]
        meanings = meanings_of(self._encoder, key, answers) if self._encoder else [Meaning()] * len(answers)
        if self._judge and key.points:
            judgements = by_judge(self._judge, key, answers)
        else:
            judgements = [by_words(key, each) for each in answers]
        arguments = find_moves(self._judge, key, answers) if self._judge and key.prompt.opinion else ()
        found = zip_longest(texts, answers, meanings, judgements, arguments)
        return [json.dumps(_measurement(key, *each)).encode() for each in found]


def _measurement(
    key: Key, text: str, answer: Passage, meaning: Meaning, judgement: Judgement, argument: Argument | None
) -> Measurement:
    wrong = wrong_words(key, answer)
    slips, doubts = find_slips(answer, key.language, wrong), suspicions(key, answer, meaning, judgement)
    if key.prompt.opinion:
        signals = opinion_signals(key, answer, meaning, argument)
        doubts = opinion_doubts(key, answer, meaning, argument, doubts)
    else:
        signals = wording_signals(key, answer) | meaning.signals
    signals |= judgement.signals | writing_signals(key, answer, slips)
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
        "flags": [flag.value for flag in doubts] + [Flag.ADDRESSES_MARKER.value] * bool(find_instructions(text)),
        "worthless": Doubt.SURE in doubts.values(),
        "chances": [point.chances.round(3).tolist() for point in judgement.points],
        "sentences": [_sentence(answer, point.sentence) for point in judgement.points],
        "slips": [[slip.value, *span] for slip, span in slips],
        "likely_words": [[*span, word] for span, word in wrong],
        "moves": {
            move.value: [made.chances.round(3).tolist(), _sentence(answer, made.sentence)]
            for move, made in (argument.moves.items() if argument else ())
        },
        "model": nearest_model_answer(key, answer) if judgement.model is None else judgement.model,
    }


def _sentence(answer: Passage, index: int) -> Span:
    return answer.sentences[min(index, len(answer.sentences) - 1)].span
