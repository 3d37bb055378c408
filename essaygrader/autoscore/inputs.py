"""What the scoring library is given, and digests that tell when it has changed."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import blake2b
from typing import Any

import scoring
from essaygrader.environment import scoring_options
from essaygrader.errors import still_there
from essaygrader.exams.essays import load_model_answers
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.jobs.models import Job
from scoring.llm.reader import model_digest


def cache_name(exam_id: int) -> str:
    """Model outputs are kept by exam, so that they can be deleted with it."""
    return f"exam-{exam_id}"


def prompt_of(job: Job) -> Prompt:
    return still_there(Prompt.objects.select_related("exam", "reference"), pk=job.prompt_id)


@cache
def resources(method: str) -> dict[str, str]:
    """What a method's scores depend on in this installation."""
    options = scoring_options()
    is_consulted = options.llm_url and scoring.get_method(method).consults_llm
    return _resources_among(options, method) | ({"llm": model_digest(options)} if is_consulted else {})


def _resources_among(options: scoring.Options, method: str) -> dict[str, str]:
    declared = scoring.get_method(method)
    return {"version": str(declared.version), **{name: str(getattr(options, name)) for name in declared.resources}}


def scored_axes(prompt: Prompt, method: str) -> list[Axis]:
    return [axis for axis in prompt.rubric_axes if axis.follows in scoring.get_method(method).axes]


def gives_ticks(prompt: Prompt, method: str) -> bool:
    return bool(prompt.scheme.key_points) and scoring.get_method(method).ticks


def machine_axes(prompt: Prompt, method: str) -> list[Axis]:
    """Those of `reported_axes` on which it has a score. It has a total only if it has all the rest."""
    scored = scored_axes(prompt, method)
    if not gives_ticks(prompt, method):
        return scored
    return prompt.reported_axes if scored == prompt.rubric_axes else [*scored, *prompt.scheme.key_points]


def can_score(prompt: Prompt, method: str) -> bool:
    return prompt.has_scoring_basis and bool(machine_axes(prompt, method))


def library_prompt(prompt: Prompt, method: str) -> scoring.Prompt:
    """A method gets only the parameters that it declares, so that changing another repeats no slow work."""
    declared = scoring.get_method(method).parameters
    parameters = {name: value for name, value in prompt.method_parameters.items() if name in declared}
    if "other_prompts" in declared:
        others = prompt.exam.prompts.exclude(pk=prompt.pk)
        parameters["other_prompts"] = [_basis(other) for other in others if other.has_scoring_basis]
    if "wordings" in declared and any(point.wordings for point in prompt.scheme.key_points):
        parameters["wordings"] = [point.wordings for point in prompt.scheme.key_points]
    return replace(_basis(prompt), **parameters)


def _basis(prompt: Prompt) -> scoring.Prompt:
    return scoring.Prompt(
        question=prompt.question,
        model_answers=load_model_answers([prompt])[prompt.pk],
        reference_text=prompt.reference.text if prompt.reference else "",
        key_points=prompt.key_points,
        language=prompt.exam.language,
        synonyms=prompt.synonyms,
        opinion=prompt.is_opinion,
    )


@dataclass(frozen=True)
class Setup:
    """Everything that a measurement depends on, but for the essay."""

    prompt: scoring.Prompt
    method: str
    options: scoring.Options

    @classmethod
    def of(cls, prompt: Prompt, method: str) -> "Setup":
        # The school's language model has jobs of its own, which mask names, and for which no measurement waits.
        options = replace(scoring_options(cache_name(prompt.exam_id)), llm_url=None)
        return cls(library_prompt(prompt, method), method, options)

    @cached_property
    def models(self) -> tuple[str, ...]:
        return scoring.get_method(self.method).models(self.prompt, self.options)

    @cached_property
    def quick(self) -> "Setup | None":
        """What can be scored at once: this itself, the method without its optional models, or nothing."""
        if not self.models:
            return self
        turned_off: dict[str, Any] = dict.fromkeys(scoring.get_method(self.method).optional_resources)
        reduced = replace(self, options=replace(self.options, **turned_off))
        return None if reduced.models else reduced

    @cached_property
    def _digest(self) -> blake2b:
        used = self.prompt, self.method, self.models, _resources_among(self.options, self.method)
        return blake2b(repr(used).encode(), digest_size=16)

    def digest(self, text: str) -> str:
        digest = self._digest.copy()
        digest.update(text.encode())
        return digest.hexdigest()

    def measure(self, texts: list[str], progress: scoring.Progress | None = None) -> list[scoring.Measurement]:
        return scoring.measure(self.prompt, texts, self.method, self.options, progress)

    def explain(self, text: str, measurement: scoring.Measurement, result: scoring.Result) -> scoring.Evidence | None:
        try:
            return scoring.explain(self.prompt, text, measurement, self.method, self.options, result)
        except scoring.InputError:  # An earlier version measured it, for a prompt that this one reads otherwise.
            return None
