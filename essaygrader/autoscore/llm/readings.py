"""What the model is asked about a prompt's essays, and its stored readings of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from django.db.models import QuerySet, Subquery

import scoring
from essaygrader.autoscore.inputs import Setup, can_score, library_prompt, scored_axes
from essaygrader.autoscore.models import LlmCheck, LlmReading
from essaygrader.environment import llm_options
from essaygrader.exams.models import Prompt
from scoring.llm.consulting import with_reading
from scoring.llm.failures import Failure
from scoring.llm.reader import model_digest
from scoring.llm.reply import Reading
from scoring.llm.request import Criterion, Task
from scoring.llm.trust import Trust


def checks_of(options: scoring.Options) -> QuerySet[LlmCheck]:
    return LlmCheck.objects.filter(model=model_digest(options))


class Stored(NamedTuple):
    reading: Reading | None
    failure: Failure | None
    tries: int
    trust: Trust | None

    @property
    def is_distrusted(self) -> bool:
        return self.trust is not None and not self.trust.score_weight

    def added_to(self, measurement: scoring.Measurement) -> scoring.Measurement:
        return with_reading(measurement, self.reading, self.trust) if self.reading and self.trust else measurement


@dataclass(frozen=True)
class Consultation:
    """Everything that a reading depends on, but for the essay. No mark is among it."""

    prompt: Prompt
    task: Task
    options: scoring.Options

    @classmethod
    def of(cls, prompt: Prompt, setup: Setup | None = None) -> "Consultation | None":
        """None if no model is set, or the method, by default the prompt's own, has no use for one."""
        method, options = setup.method if setup else prompt.method, llm_options()
        if not (options and scoring.get_method(method).consults_llm and can_score(prompt, method)):
            return None
        rubric = [
            Criterion(
                axis.key, f"{axis.name}. {axis.description}", (axis.low, axis.high), dict(sorted(axis.levels.items()))
            )
            for axis in scored_axes(prompt, method)
        ]
        basis = setup.prompt if setup else library_prompt(prompt, method)
        return cls(prompt, Task.of(basis, rubric, wants_comment=True), options)

    @cached_property
    def _digest(self) -> blake2b:
        return blake2b(repr((self.task, model_digest(self.options))).encode(), digest_size=16)

    def digest(self, text: str) -> str:
        digest = self._digest.copy()
        digest.update(text.encode())
        return digest.hexdigest()

    def texts(self) -> dict[int, str]:
        """No draft from a scan is among them: a name that the machine misread would not be masked."""
        checked = self.prompt.essays.for_machine().filter(is_unchecked=False)
        return dict(checked.order_by("pk").values_list("pk", "text"))

    def stored(self, texts: Mapping[int, str]) -> dict[int, Stored]:
        """By essay id, the readings and failures that came of exactly these inputs, in one query."""
        rows = LlmReading.objects.filter(essay__prompt=self.prompt)
        if len(texts) == 1:
            rows = rows.filter(essay__in=texts)
        check = Subquery(checks_of(self.options).filter(language=self.task.language).values("result"))
        return {
            pk: Stored(data, Failure(failure) if failure else None, tries, result and Trust(**result))
            for pk, inputs, data, failure, tries, result in rows.values_list(
                "pk", "inputs", "data", "failure", "tries", check
            )
            if pk in texts and inputs == self.digest(texts[pk])
        }


def with_readings(
    prompt: Prompt, setup: Setup, texts: Mapping[int, str], measured: Mapping[int, scoring.Measurement]
) -> dict[int, scoring.Measurement]:
    """The measurements by essay id, each with the model's reading if there is one."""
    consultation = Consultation.of(prompt, setup)
    stored = consultation.stored(texts) if consultation else {}
    return {pk: stored[pk].added_to(each) if pk in stored else each for pk, each in measured.items()}
