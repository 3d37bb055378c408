"""What the machine offers to people from whom its scores are otherwise hidden."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from essaygrader.accounts.models import User
from essaygrader.autoscore.inputs import Setup
from essaygrader.autoscore.llm.readings import with_readings
from essaygrader.autoscore.reasons import Reasons, highlight
from essaygrader.autoscore.scores import MachineScore, load_machine_scores
from essaygrader.autoscore.snapshot import Answer, Snapshot
from essaygrader.exams.models import Essay, Prompt
from essaygrader.exams.scheme import KeyPoint
from essaygrader.marking.policy import may_see_suggestions
from essaygrader.marking.trusted import load_trusted_outcomes
from scoring import Coverage, Span
from scoring.auto.grouping import alike_together

SURELY_ABSENT = 0.3
"""The expected tick, from 0 to 2, under which essays are put in order of likeness."""


class PointReading(NamedTuple):
    """What the machine makes of one key point in one essay."""

    tick: int
    is_unsure: bool
    is_wrong: bool
    sentence: Span | None


def suggestions_for(rater: User, prompt: Prompt, essays: Sequence[Essay]) -> dict[int, MachineScore]:
    if not may_see_suggestions(rater, prompt.exam):
        return {}
    # The other rater's marks may be hidden from them, and nothing is taken from those.
    scores = load_machine_scores(load_trusted_outcomes([prompt], only=[essay.pk for essay in essays]))
    return {pk: score for pk, score in scores.items() if not score.is_stale}


def suggestion_for(rater: User, essay: Essay) -> MachineScore | None:
    return suggestions_for(rater, essay.prompt, [essay]).get(essay.pk)


def wrong_character_offers(prompt: Prompt, reasons: Reasons) -> dict[str, int]:
    """The count that the machine would give the deduction for wrong characters, by its key, for a rater to confirm."""
    penalty = next((each for each in prompt.scheme.penalties if each.counts_wrong_characters), None)
    if not (penalty and (found := reasons.wrong_words)):
        return {}
    return {penalty.key: min(len(found), penalty.most)}


def readings_for(
    rater: User, prompt: Prompt, point: KeyPoint, essays: Sequence[Essay], most: int
) -> dict[int, PointReading]:
    """The first of these essays by id, from surely stated to surely absent, where alike answers stand together."""
    scores = suggestions_for(rater, prompt, essays)
    ticks = {pk: tick for pk, score in scores.items() if (tick := score.ticks.get(point.key))}
    if not ticks:
        return {}
    order = sorted(ticks, key=lambda pk: (-ticks[pk].tick, -ticks[pk].expected, pk))
    absent = [pk for pk in order if not ticks[pk].tick and ticks[pk].expected < SURELY_ABSENT]
    order = order[: len(order) - len(absent)][:most]
    absent = absent[: 20 * most] if len(order) < most else []

    texts = {essay.pk: essay.text for essay in essays}
    full = Setup.of(prompt, prompt.method)
    setup = full.quick if full.quick and any(scores[pk].is_provisional for pk in order + absent) else full
    measured = Snapshot(prompt, prompt.method, {pk: Answer(texts[pk]) for pk in order + absent}).measured(setup)
    measured = with_readings(prompt, setup, texts, measured)
    index = prompt.scheme.key_points.index(point)
    if measured.keys() >= set(absent):
        absent = [absent[place] for place in alike_together([measured[pk] for pk in absent], index)]
    found = {}
    for pk in (order + absent)[:most]:
        evidence = setup.explain(texts[pk], measured[pk], scores[pk].verdicts) if pk in measured else None
        tick, sentence = ticks[pk], evidence.points[index].sentence if evidence else None
        found[pk] = PointReading(tick.tick, tick.is_unsure, tick.is_wrong, sentence)
    return found


def with_sentences(reasons: Reasons) -> list[tuple[str, str, list[tuple[int, Coverage]]]]:
    """The essay in pieces, each with its CSS classes and the numbered verdicts whose sentence starts there."""
    points = reasons.evidence.points if reasons.evidence else ()
    spans: list[tuple[str, Span]] = list(reasons.evidence.slips) if reasons.evidence else []
    numbers = defaultdict(list)
    for number, point in enumerate(points, 1):
        if point.sentence:
            spans.append(("point-wrong" if point.coverage is Coverage.WRONG else "point", point.sentence))
            numbers[point.sentence[0]].append((number, point.coverage))
    pieces, start = [], 0
    for text, kinds in highlight(reasons.text, spans):
        pieces.append((text, kinds, numbers[start]))
        start += len(text)
    return pieces


def spread_of(prompt: Prompt, essays: QuerySet[Essay], count: int) -> list[int]:
    """The ids of essays at even steps from weak to strong, in an order that does not tell which is which.

    Flagged and very short answers teach a team little. With too few machine scores, length stands in for them.
    """
    wanted = set(essays.values_list("pk", flat=True))
    outcomes = [each for each in load_trusted_outcomes([prompt]) if each.essay_id in wanted]
    scores = load_machine_scores(outcomes)
    levels = {pk: sum(score.values.values()) for pk, score in scores.items() if not score.flags}
    if len(levels) < count:
        usable = [each for each in outcomes if not each.is_set_aside] or outcomes
        levels = {each.essay_id: each.characters or 0 for each in usable}
    ordered = sorted(levels, key=levels.__getitem__)
    return sorted({ordered[int((step + 0.5) * len(ordered) / count)] for step in range(count) if ordered})
