"""A class as it stood at one moment, so that scoring needs no transaction."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import scoring
from essaygrader.autoscore.inputs import Setup, gives_ticks, scored_axes
from essaygrader.autoscore.llm.readings import with_readings
from essaygrader.autoscore.models import Measurement
from essaygrader.autoscore.scores import as_stored
from essaygrader.exams.models import Essay, Prompt
from essaygrader.marking.ticking import ticks_to_learn
from essaygrader.marking.trusted import load_trusted_outcomes

Measured = dict[int, scoring.Measurement]
"""By essay id."""

MOST_NAMED = 250  # So few may be a screenful of a large class, whose other measurements are then left unread.


class Answer(NamedTuple):
    text: str
    revision: int = 0
    means: Mapping[str, float] = {}
    """What people have given it so far, by axis key."""
    ticks: Sequence[int | None] = ()
    is_unchecked: bool = False


@dataclass(frozen=True)
class Snapshot:
    prompt: Prompt
    method: str
    answers: dict[int, Answer]

    @classmethod
    def take(cls, prompt: Prompt, method: str) -> "Snapshot":
        learns = scoring.get_method(method).learns
        outcomes = load_trusted_outcomes([prompt]) if learns else []
        means = {outcome.essay_id: outcome.means_so_far for outcome in outcomes if not outcome.is_credit}
        essays = prompt.essays.for_machine().order_by("pk").values_list("pk", "text", "revision", "is_unchecked")
        ticks = ticks_to_learn(prompt) if learns and gives_ticks(prompt, method) else {}
        answers = {
            pk: Answer(text, revision, means.get(pk, {}), ticks.get(pk, ()), is_unchecked)
            for pk, text, revision, is_unchecked in essays
        }
        return cls(prompt, method, answers)

    def digests(self, setup: Setup) -> dict[int, str]:
        return {pk: setup.digest(answer.text) for pk, answer in self.answers.items()}

    def measured(self, setup: Setup) -> Measured:
        """The stored measurements that were made from exactly these inputs."""
        digests = self.digests(setup)
        rows = Measurement.objects.filter(essay__prompt=self.prompt, method=self.method, setup=setup.digest(""))
        if len(digests) <= MOST_NAMED:
            rows = rows.filter(essay__in=digests)
        return {
            pk: data for pk, inputs, data in rows.values_list("essay", "inputs", "data") if digests.get(pk) == inputs
        }

    def score(self, setup: Setup, measured: Measured, provisional: bool = False) -> dict[int, dict[str, Any]]:
        """The measured essays, scored as one class."""
        ids = sorted(measured)
        answers = [self.answers[pk] for pk in ids]
        axes = scored_axes(self.prompt, self.method)
        ticks = {i: answer.ticks for i, answer in enumerate(answers) if answer.ticks}
        targets = [
            scoring.Target(
                axis.follows,
                (axis.low, axis.high),
                {
                    i: a.means[axis.key]
                    for i, a in enumerate(answers)
                    if axis.low <= a.means.get(axis.key, -1) <= axis.high
                },
                ticks,
                axis.key,
            )
            for axis in axes
        ] or [scoring.Target(known_points=ticks)]
        measured = with_readings(self.prompt, setup, {pk: self.answers[pk].text for pk in ids}, measured)
        texts, measurements = [answer.text for answer in answers], [measured[pk] for pk in ids]
        tables = scoring.combine(setup.prompt, texts, measurements, targets, self.method)
        return {
            pk: as_stored(
                axes,
                results,
                essay_revision=answer.revision,
                is_provisional=provisional or None,
                is_from_draft=answer.is_unchecked or None,
                twin_id=None if results[0].twin is None else ids[results[0].twin],
            )
            for pk, answer, *results in zip(ids, answers, *tables, strict=True)
        }


def store_measurements(setup: Setup, rows: Iterable[tuple[int, str, scoring.Measurement]]) -> None:
    """Keep (essay id, digest, measurement) rows, unless the essay has changed or gone. Call it inside `changing`."""
    new: Sequence[Measurement] = [
        Measurement(essay_id=pk, method=setup.method, setup=setup.digest(""), inputs=inputs, data=data)
        for pk, inputs, data in rows
    ]
    essays = Essay.objects.filter(pk__in=[row.essay_id for row in new]).values_list("pk", "text")
    current = {pk: setup.digest(text) for pk, text in essays}
    Measurement.objects.bulk_create(
        [row for row in new if row.inputs == current.get(row.essay_id)],
        update_conflicts=True,
        unique_fields=["essay", "method", "setup"],
        update_fields=["inputs", "data"],
    )
