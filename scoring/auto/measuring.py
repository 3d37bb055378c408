"""From one answer to its measurement, and from its measurement to its evidence."""

import json
from collections.abc import Sequence, Set

from scoring.auto.gaming import Doubt, suspicions
from scoring.auto.key import Key
from scoring.auto.meaning import Meaning, Reader
from scoring.auto.packing import pack_direction, pack_set
from scoring.auto.passage import Passage, runs
from scoring.auto.points import cover_points, coverage_of
from scoring.auto.polarity import CARRIERS
from scoring.auto.wording import nearest_model, wording_signals
from scoring.auto.writing import find_slips, writing_signals
from scoring.models.cache import Memory, digest
from scoring.text import Term
from scoring.types import Coverage, Evidence, Measurement, PointEvidence, Slip, Span

MEMORY_BYTES = 64 * 2**20
# Dictionaries call these nouns and verbs, but a teacher would not call them terms.
FORMAL_WORDS = {
    *(
        "為",
        "因る",
        "依る",
        "つく",
        "就く",
        "於く",
        "対する",
        "関する",
        "上",
        "内",
        "時",
        "所",
        "方",
        "共",
        "様",
        "無い",
    ),
    *("ため", "よる", "おく", "うえ", "うち", "とき", "ところ", "ほう", "とも", "よう", "ない", "行く", "来る", "筈"),
}
LONE_NUMERALS = set("一二三四五六七八九十")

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
    return {
        "signals": {name: round(value, 4) for name, value in signals.items()},
        "prints": {
            "words": pack_set(
                f"{word} {affirmed}" for word, affirmed in answer.stated if word not in key.question.words
            ),
            "pairs": pack_set(map(" ".join, runs(["", *answer.surfaces, ""], 2))),
            **{kind: pack_direction(vector) for kind, vector in meaning.vectors.items()},
        },
        "openness": key.is_open * (0.3 if key.prompt.key_points else 1 if key.models else 0),
        "own_wording": pack_set(set(answer.shingles) - key.shared_wording),
        "flags": [flag.value for flag in doubts],
        "worthless": Doubt.SURE in doubts.values(),
        "points": [[round(strength, 3), span] for strength, span in cover_points(key, answer, meaning)],
        "slips": [[slip.value, *span] for slip, span in slips],
        "model": key.models.index(nearest_model(key, answer)) if key.models else None,
    }


def evidence_of(key: Key, answer: str, measurement: Measurement) -> Evidence:
    reference = key.lecture if measurement["model"] is None else key.models[measurement["model"]]
    terms = key.analyser.terms(answer)
    shared = {term.word for term in terms} & reference.words - CARRIERS - FORMAL_WORDS
    points = []
    for point, (strength, (start, end)) in zip(key.points, measurement["points"], strict=True):
        coverage = coverage_of(strength)
        points.append(PointEvidence(point.text, coverage, None if coverage is Coverage.MISSING else (start, end)))
    return Evidence(
        points=tuple(points),
        answer_terms=_spans(answer, terms, shared),
        reference=reference.text,
        reference_terms=_spans(reference.text, reference.terms, shared),
        slips=tuple((Slip(slip), (start, end)) for slip, start, end in measurement["slips"]),
    )


def _spans(text: str, terms: Sequence[Term], words: Set[str]) -> tuple[Span, ...]:
    """Where the words are. Adjoining words make one span, and a lone numeral such as the 一 of 第一 makes none."""
    spans: list[Span] = []
    for start, end in (term.span for term in terms if term.word in words):
        if spans and start <= spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, end))
    return tuple((start, end) for start, end in spans if text[start:end] not in LONE_NUMERALS)
