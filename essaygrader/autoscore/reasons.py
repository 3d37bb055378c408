"""Why the machine scored an answer as it did, laid out for a page. No model is loaded for this."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import scoring
from essaygrader.autoscore.inputs import Setup, can_score
from essaygrader.autoscore.labels import COVERAGE, FLAGS, HABITS, MOVES, SLIPS, STRENGTHS, Wording
from essaygrader.autoscore.llm.readings import Consultation
from essaygrader.autoscore.llm.state import EssayState, essay_state
from essaygrader.autoscore.scores import MachineScore
from essaygrader.autoscore.ticks import SURE_FROM
from essaygrader.exams.models import Essay


class Piece(NamedTuple):
    text: str
    kinds: str
    """The CSS classes of the highlights that cover it."""


class Point(NamedTuple):
    text: str
    coverage: str
    label: str
    sentence: str
    confidence: float | None

    @property
    def is_unsure(self) -> bool:
        return self.confidence is not None and self.confidence < SURE_FROM


@dataclass(frozen=True)
class Reasons:
    text: str
    flags: list[Wording]
    evidence: scoring.Evidence | None
    llm: EssayState | None = None

    @classmethod
    def of(cls, text: str, score: MachineScore | None, evidence: scoring.Evidence | None = None) -> "Reasons":
        return cls(text, [FLAGS[flag] for flag in score.flags] if score else [], evidence)

    @property
    def pieces(self) -> list[Piece]:
        if not self.evidence:
            return [Piece(self.text, "")]
        terms = [("term", span) for span in self.evidence.answer_terms]
        return highlight(self.text, [*terms, *self.evidence.slips])

    @property
    def reference_pieces(self) -> list[Piece]:
        if not self.evidence:
            return []
        return highlight(self.evidence.reference, [("term", span) for span in self.evidence.reference_terms])

    @property
    def points(self) -> list[Point]:
        return [
            Point(
                each.point,
                each.coverage,
                str(COVERAGE[each.coverage]),
                self.text[slice(*each.sentence or (0, 0))],
                each.confidence,
            )
            for each in (self.evidence.points if self.evidence else ())
        ]

    @property
    def has_wrong_point(self) -> bool:
        return any(point.coverage == scoring.Coverage.WRONG for point in self.points)

    @property
    def moves(self) -> list[Point]:
        return [
            Point(
                str(MOVES[each.move]),
                each.strength,
                str(STRENGTHS[each.strength]),
                self.text[slice(*each.sentence or (0, 0))],
                each.confidence,
            )
            for each in (self.evidence.moves if self.evidence else ())
        ]

    @property
    def wrong_words(self) -> list[tuple[str, str]]:
        """Each as written, with the likely word. One that is repeated is one mistake."""
        found = self.evidence.likely_words if self.evidence else ()
        return list({self.text[slice(*span)]: meant for span, meant in found}.items())

    @property
    def habits(self) -> list[str]:
        return [str(HABITS[habit]) for habit in self.evidence.habits] if self.evidence else []

    @property
    def slips(self) -> list[tuple[str, str, int]]:
        counts = Counter(slip for slip, _ in self.evidence.slips) if self.evidence else {}
        return [(slip, str(SLIPS[slip]), count) for slip, count in counts.items()]


def highlight(text: str, spans: Iterable[tuple[str, scoring.Span]]) -> list[Piece]:
    """Cut a text wherever a span starts or ends. Spans may overlap."""
    steps: dict[int, Counter[str]] = {0: Counter(), len(text): Counter()}
    for kind, (start, end) in spans:
        steps.setdefault(start, Counter())[kind] += 1
        steps.setdefault(end, Counter())[kind] -= 1
    pieces: list[Piece] = []
    depth: Counter[str] = Counter()
    for start, end in pairwise(sorted(steps)):
        depth.update(steps[start])
        pieces.append(Piece(text[start:end], " ".join(sorted(+depth))))
    return pieces


def essay_reasons(essay: Essay, score: MachineScore | None) -> Reasons:
    prompt = essay.prompt
    if not score or score.is_stale or not can_score(prompt, prompt.method):
        return Reasons.of(essay.text, None)
    setup = Setup.of(prompt, prompt.method)
    source = setup.quick if score.is_provisional and setup.quick else setup
    kept = essay.measurements.filter(method=prompt.method)
    stored = kept.filter(inputs=source.digest(essay.text)).first()
    if not stored and prompt.exam.locked_at:
        # Its scores outlast an upgrade or a change of models, and so do their reasons. Words are measured first.
        stored = kept.first() if score.is_provisional else kept.last()
    measurement, llm = stored.data if stored else None, None
    if consultation := Consultation.of(prompt, setup):
        reading = consultation.stored({essay.pk: essay.text}).get(essay.pk)
        measurement = reading.added_to(measurement) if reading and measurement else measurement
        llm = essay_state(consultation, essay, reading) if reading or not prompt.exam.locked_at else None
    evidence = source.explain(essay.text, measurement, score.verdicts) if measurement else None
    if evidence and not essay.has_checked_text:
        # In a draft from a scan, a wrong character is likelier the machine's misreading than the student's mistake.
        slips = tuple(each for each in evidence.slips if each[0] is not scoring.Slip.WRONG_CHARACTER)
        evidence = replace(evidence, slips=slips, likely_words=())
    return replace(Reasons.of(essay.text, score, evidence), llm=llm)
