"""Which key points a class missed: by people's ticks where they have ticked, and else as the machine judges."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from statistics import median
from typing import NamedTuple

from essaygrader.autoscore.scores import MachineScore
from essaygrader.autoscore.ticks import TICK_OF
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Scores
from essaygrader.exams.scheme import Tick, tick_of_mean
from essaygrader.marking.outcomes import Outcome
from essaygrader.results.agreement.charts import Bar
from essaygrader.results.key_points import load_key_points

EXAMPLES = 2


class MissedPoint(NamedTuple):
    prompt: Prompt
    text: str
    n: int
    missing: int
    partly: int
    is_ticked: bool
    """By people."""
    is_provisional: bool
    examples: list[Outcome]
    """Of those that lack it, the ones that did best otherwise, and so show what the class took for an answer."""

    @property
    def missing_bar(self) -> Bar:
        return Bar.between(0, self.missing, 0, self.n)

    @property
    def partly_bar(self) -> Bar:
        return Bar.between(self.missing, self.missing + self.partly, 0, self.n)


def missed_key_points(
    prompts: Sequence[Prompt], outcomes: Sequence[Outcome], machine: Mapping[int, MachineScore]
) -> list[MissedPoint]:
    """The most missed first."""
    ticked, judged, provisional = defaultdict(list), defaultdict(list), set()
    for outcome in outcomes:
        prompt, counted, score = outcome.prompt, outcome.counted, machine.get(outcome.essay_id)
        if counted and prompt.scheme.key_points and not outcome.is_credit:
            ticked[prompt].append((outcome, _middle_ticks(prompt, counted)))
        elif score and score.coverage and not score.is_stale:
            judged[prompt].append((outcome, [TICK_OF.get(each, Tick.ABSENT) for each in score.coverage]))
            if score.is_provisional:
                provisional.add(prompt)
    texts = load_key_points([prompt for prompt in prompts if prompt not in ticked])
    points = []
    for prompt in prompts:
        is_ticked = prompt in ticked
        essays = sorted(ticked.get(prompt) or judged[prompt], key=lambda essay: -sum(essay[1]))
        statements = prompt.key_points if is_ticked else texts[prompt.pk]
        for text, *ticks in zip(statements, *(ticks for _outcome, ticks in essays), strict=False) if essays else ():
            lacking = (
                essay[0] for tick in Tick for essay, given in zip(essays, ticks, strict=True) if given == tick < 2
            )
            counts = len(ticks), ticks.count(Tick.ABSENT), ticks.count(Tick.PARTLY)
            is_provisional = prompt in provisional and not is_ticked
            points.append(MissedPoint(prompt, text, *counts, is_ticked, is_provisional, [*islice(lacking, EXAMPLES)]))
    return sorted(points, key=lambda point: (point.missing / point.n, point.partly / point.n), reverse=True)


def _middle_ticks(prompt: Prompt, counted: Sequence[Scores]) -> Sequence[int]:
    """By the median, so that one strict rater of four does not make a good answer an example of a miss."""
    points = prompt.scheme.key_points
    if len(counted) == 1:
        return [counted[0][point.key] for point in points]
    return [tick_of_mean(median([scores[point.key] for scores in counted])) for point in points]
