"""From one answer to its measurement: all that `combine` and `explain` need to know of it."""

import json
from collections.abc import Sequence

from scoring.auto.gaming import Doubt, suspicions
from scoring.auto.key import Key
from scoring.auto.meaning import Meaning, Reader
from scoring.auto.packing import pack_direction, pack_set
from scoring.auto.passage import Passage, runs
from scoring.auto.points import cover_points
from scoring.auto.wording import nearest_model, wording_signals
from scoring.auto.writing import find_slips, writing_signals
from scoring.models.cache import Memory, digest
from scoring.types import Measurement

MEMORY_BYTES = 64 * 2**20

_measured = Memory(MEMORY_BYTES)


def measure_answers(key: Key, reader: Reader, answers: Sequence[str]) -> list[Measurement]:
    """The latest measurements are remembered, so that scoring again after a new rating reads nothing twice."""
    digests = {answer: digest([key.id, reader.sources, answer]) for answer in answers}
    found = {answer: stored for answer in digests if (stored := _measured.get(digests[answer]))}
    passages = [key.read(answer) for answer in digests if answer not in found]
    for passage, meaning in zip(passages, reader.read(passages), strict=True):
        found[passage.text] = json.dumps(_measurement(key, passage, meaning)).encode()
        _measured.put(digests[passage.text], found[passage.text])
    return [json.loads(found[answer]) for answer in answers]


def _measurement(key: Key, answer: Passage, meaning: Meaning) -> Measurement:
    slips, doubts = find_slips(answer, key.language), suspicions(key, answer, meaning)
    signals = wording_signals(key, answer) | meaning.signals | writing_signals(key, answer, slips)
    own_words = (f"{word} {affirmed}" for word, affirmed in answer.stated if word not in key.question.words)
    return {
        "signals": {name: round(value, 4) for name, value in signals.items()},
        "prints": {
            "words": pack_set(own_words),
            "pairs": pack_set(map(" ".join, runs(["", *answer.surfaces, ""], 2))),
            **{kind: pack_direction(vector) for kind, vector in meaning.vectors.items()},
        },
        "openness": key.openness,
        "own_wording": pack_set(set(answer.shingles) - key.shared_wording),
        "flags": [flag.value for flag in doubts],
        "worthless": Doubt.SURE in doubts.values(),
        "points": [[round(strength, 3), span] for strength, span in cover_points(key, answer, meaning)],
        "slips": [[slip.value, *span] for slip, span in slips],
        "model": key.models.index(nearest_model(key, answer)) if key.models else None,
    }
