"""The reasons behind a score, from the answer and its measurement."""

from collections.abc import Sequence, Set

from scoring.auto.blending import blend_moves, deciding_spans
from scoring.auto.key import Key
from scoring.auto.polarity import CARRIERS
from scoring.auto.wording import nearest_model_answer
from scoring.auto.writing import habits_in
from scoring.text import Term
from scoring.types import Coverage, Evidence, InputError, Measurement, PointEvidence, Result, Slip, Span

# Dictionaries call these nouns and verbs, but a teacher would not call them terms.
FORMAL_WORDS = CARRIERS | {
    *("為", "因る", "依る", "つく", "就く", "於く", "対する", "関する", "行く", "来る", "無い", "筈"),
    *("上", "内", "時", "所", "方", "共", "様"),
    *("ため", "よる", "おく", "うえ", "うち", "とき", "ところ", "ほう", "とも", "よう", "ない"),
}
LONE_NUMERALS = set("一二三四五六七八九十")


def evidence_of(key: Key, answer: str, measurement: Measurement, result: Result) -> Evidence:
    if "sentences" not in measurement:
        measurement = _from_first_release(key, answer, measurement)
    reference = key.lecture if measurement["model"] is None else key.models[measurement["model"]]
    if key.prompt.opinion:
        reference = key.read("")  # Words shared with another text earn an opinion nothing.
    terms = key.analyser.terms(answer)
    shared = ({term.word for term in terms} & reference.words) - FORMAL_WORDS
    confidences = result.confidences or [None] * len(key.points)
    verdicts = zip(key.points, result.coverage, deciding_spans(measurement, result.coverage), confidences, strict=True)
    slips = tuple((Slip(slip), (start, end)) for slip, start, end in measurement["slips"])
    return Evidence(
        points=tuple(
            PointEvidence(point.text, Coverage(verdict), None if verdict == Coverage.MISSING else (start, end), sure)
            for point, verdict, (start, end), sure in verdicts
        ),
        answer_terms=_spans(answer, terms, shared),
        reference=reference.text,
        reference_terms=_spans(reference.text, reference.terms, shared),
        slips=slips,
        likely_words=tuple(((start, end), word) for start, end, word in measurement["likely_words"]),
        habits=habits_in(measurement["signals"], (slip for slip, _ in slips)),
        moves=blend_moves(measurement),
    )


def _from_first_release(key: Key, answer: str, measurement: Measurement) -> Measurement:
    """What the reasons need of a measurement that version 0.1 stored."""
    if len(measurement["points"]) != len(key.points):
        raise InputError("The measurement was made for other key points.")
    return {
        **measurement,
        "sentences": [span for _strength, span in measurement["points"]],
        "model": nearest_model_answer(key, key.read(answer)),
        "likely_words": (),
        "moves": {},
    }


def _spans(text: str, terms: Sequence[Term], words: Set[str]) -> tuple[Span, ...]:
    """Where the words are. Adjoining words make one span, and a lone numeral such as the 一 of 第一 makes none."""
    spans: list[Span] = []
    for start, end in (term.span for term in terms if term.word in words):
        if spans and start <= spans[-1][1]:
            start = spans.pop()[0]
        spans.append((start, end))
    return tuple((start, end) for start, end in spans if text[start:end] not in LONE_NUMERALS)
