"""What the scoring library is given, and digests that tell when it has changed."""

from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from hashlib import blake2b

import scoring
from essaygrader import __version__
from essaygrader.environment import scoring_options
from essaygrader.exams.essays import load_model_answers
from essaygrader.exams.models import Prompt
from essaygrader.exams.rubric import Axis


def cache_name(exam_id: int) -> str:
    """Model outputs are kept by exam, so that they can be deleted with it."""
    return f"exam-{exam_id}"


@cache
def resources() -> dict[str, str]:
    chosen = {name: str(value) for name, value in asdict(scoring_options()).items() if value and name != "cache"}
    return {"version": __version__, **chosen}


def scored_axes(prompt: Prompt, method: str) -> list[Axis]:
    return [axis for axis in prompt.axes if axis.follows in scoring.get_method(method).axes]


def can_score(prompt: Prompt, method: str) -> bool:
    return prompt.has_scoring_basis and bool(scored_axes(prompt, method))


def library_prompt(prompt: Prompt, method: str) -> scoring.Prompt:
    basis = scoring.Prompt(
        question=prompt.question,
        model_answers=load_model_answers([prompt])[prompt.pk],
        reference_text=prompt.reference.text if prompt.reference else "",
        key_points=prompt.key_points,
        language=prompt.exam.language,
        synonyms=prompt.synonyms,
    )
    # Other methods are not told of these, so that changing them repeats no slow work.
    if method == "classifier":
        others = prompt.exam.prompts.exclude(pk=prompt.pk)
        return replace(basis, other_prompts=[library_prompt(other, "") for other in others if other.has_scoring_basis])
    if method == "crater":
        return replace(
            basis,
            correct_sentences=prompt.correct_sentences,
            recall_floor=prompt.recall_floor,
            precision_threshold=prompt.precision_threshold,
        )
    return basis


@dataclass(frozen=True)
class Setup:
    """Everything that a measurement depends on, but for the essay."""

    prompt: scoring.Prompt
    method: str
    options: scoring.Options

    @classmethod
    def of(cls, prompt: Prompt, method: str) -> "Setup":
        return cls(library_prompt(prompt, method), method, scoring_options(cache_name(prompt.exam_id)))

    @cached_property
    def models(self) -> tuple[str, ...]:
        return scoring.get_method(self.method).models(self.prompt, self.options)

    @cached_property
    def quick(self) -> "Setup | None":
        """What can be scored at once: this itself, `auto` from words alone, or nothing."""
        if not self.models:
            return self
        if self.method == "auto":
            return replace(self, options=replace(self.options, encoder=None, entailment=None))
        return None

    @cached_property
    def _digest(self) -> blake2b:
        return blake2b(repr((self.prompt, self.method, self.models, resources())).encode(), digest_size=16)

    def digest(self, text: str) -> str:
        digest = self._digest.copy()
        digest.update(text.encode())
        return digest.hexdigest()

    def measure(self, texts: list[str], progress: scoring.Progress | None = None) -> list[scoring.Measurement]:
        return scoring.measure(self.prompt, texts, self.method, self.options, progress)

    def explain(self, text: str, measurement: scoring.Measurement) -> scoring.Evidence | None:
        return scoring.explain(self.prompt, text, measurement, self.method, self.options)
