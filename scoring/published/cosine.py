"""The methods that turn a text into a vector, and compare vectors by their cosine (equations 12, 17, 19 and 21)."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from scoring.published.base import SimilarityMethod, references_of, reporting
from scoring.types import Measurement, Options, Progress, Prompt

Embed = Callable[[str], np.ndarray]


def cosine(a: np.ndarray, b: np.ndarray) -> float:
    """0 when either text has no word that the model knows."""
    a, b = a.astype(float), b.astype(float)
    lengths = np.linalg.norm(a) * np.linalg.norm(b)
    return float(a @ b / lengths) if lengths else 0.0


class CosineMethod(SimilarityMethod):
    @abstractmethod
    def embedding(self, prompt: Prompt, options: Options, progress: Progress) -> Embed:
        """The function from a text to its vector."""

    def notes(self, prompt: Prompt, options: Options) -> list[str]:
        return []

    def measure(
        self, prompt: Prompt, answers: Sequence[str], options: Options, progress: Progress
    ) -> list[Measurement]:
        embed, notes = self.embedding(prompt, options, progress), self.notes(prompt, options)
        references = [embed(text) for text in references_of(prompt)]
        return [
            {"similarity": max(cosine(reference, vector) for reference in references), "notes": notes}
            for vector in map(embed, reporting(answers, progress))
        ]
