"""The interface that every scoring method implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from scoring.types import Evidence, Measurement, Options, Progress, Prompt, Result, Target


class Method(ABC):
    """Scoring in two steps, so that the slow one is done once and can be shared among workers.

    Blank answers never reach a method.
    """

    axes: tuple[str, ...] = ("comprehension",)
    """The axes that it is made for."""

    learns = False
    """Whether ratings change its results."""

    def models(self, prompt: Prompt, options: Options) -> tuple[str, ...]:
        """The models, corpora or vectors that `measure` would load. With none, the method is quick."""
        return ()

    @abstractmethod
    def measure(
        self, prompt: Prompt, answers: Sequence[str], options: Options, progress: Progress
    ) -> list[Measurement]:
        """Look at each answer on its own. This may be slow."""

    @abstractmethod
    def combine(
        self, prompt: Prompt, answers: Sequence[str], measurements: Sequence[Measurement], targets: Sequence[Target]
    ) -> list[list[Result]]:
        """Score the whole class, quickly and without loading a model: a list of results for each target."""

    def explain(self, prompt: Prompt, answer: str, measurement: Measurement, options: Options) -> Evidence | None:
        """The reasons behind one answer's score, without loading a model."""
        return None
