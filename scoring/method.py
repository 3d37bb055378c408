"""The interface that every scoring method implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from scoring.types import Evidence, Measurement, Options, Progress, Prompt, Result, Target


def gettext_noop(text: str) -> str:
    """Marks a text for the site's translators. The library itself speaks only English."""
    return text


class Method(ABC):
    """Scoring in two steps, so that the slow one is done once and can be shared among workers.

    A method declares here all that a caller may need to know of it, so that no caller goes by its name.
    Blank answers never reach a method.
    """

    title: str
    description: str
    """One line. Equation numbers are those of Takeuchi et al. 2021."""

    version = 1
    """Raise it whenever the same input would give another measurement or result, and stored ones are redone."""

    axes: tuple[str, ...] = ("comprehension",)
    """The axes that it is made for."""

    parameters: tuple[str, ...] = ()
    """The fields of `Prompt` that it reads, beyond those that every method is given."""

    resources: tuple[str, ...] = ("dictionary",)
    """The fields of `Options` that its measurements depend on."""

    optional_resources: tuple[str, ...] = ()
    """Those that can be turned off for a first, rougher score, which then needs no model."""

    learns = False
    """Whether ratings change its results."""

    ticks = False
    """Whether it gives a verdict on each key point."""

    consults_llm = False
    """Whether it blends in the readings of the language model at `Options.llm_url`."""

    decides = False
    """Whether it says only right or wrong, with `recall`, `precision` and `right` in each result's details."""

    is_slow = False
    """Whether every score waits for a large model, which may have to be downloaded first."""

    @property
    def explains(self) -> bool:
        return type(self).explain is not Method.explain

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

    def explain(
        self, prompt: Prompt, answer: str, measurement: Measurement, options: Options, result: Result | None
    ) -> Evidence | None:
        """The reasons behind one answer's score, without loading a model."""
        return None
