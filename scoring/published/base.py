"""What the published methods share: the texts to compare with, and the way from a similarity to a score."""

import math
from collections.abc import Iterator, Sequence

from scoring.method import Method
from scoring.types import Measurement, Progress, Prompt, Result, Target


def references_of(prompt: Prompt) -> Sequence[str]:
    """The model answers, else the reference text, the key points or the question. The best match counts."""
    return prompt.model_answers or (prompt.reference_text.strip() or "\n".join(prompt.key_points) or prompt.question,)


def reporting(answers: Sequence[str], progress: Progress) -> Iterator[str]:
    """The answers, telling `progress` as each is finished with."""
    for done, answer in enumerate(answers, start=1):
        yield answer
        progress("measure", done, len(answers))


def graded(share: float, scale: tuple[int, int], similarity: float, notes: Sequence[str] = ()) -> Result:
    """Equation 28: cut the range from 0 to 1 into one equal band per score, each including its upper end."""
    low, high = scale
    grade = round(share * (high - low + 1), 9)  # 3.0000000000000004 is still a 3.
    score = max(low, low - 1 + math.ceil(grade))
    # The paper's grade is rounded up. Half a point more rounds to the nearest score, as a rater's mean does.
    value = float(max(low, min(low - 0.5 + grade, score + 0.49, high)))
    return Result(score, value, similarity, details={"grade": grade}, notes=tuple(notes))


class SimilarityMethod(Method):
    """A method whose measurements hold a `similarity`, and perhaps `notes`, and which grades on the class's curve."""

    def shares(self, similarities: Sequence[float]) -> list[float]:
        """Equations 13-14: from the class's lowest to its highest. With no spread, the similarity itself stands in."""
        lowest, highest = min(similarities), max(similarities)
        if math.isclose(lowest, highest, abs_tol=1e-6):
            return [min(max(highest, 0), 1)] * len(similarities)
        return [(similarity - lowest) / (highest - lowest) for similarity in similarities]

    def combine(
        self, prompt: Prompt, answers: Sequence[str], measurements: Sequence[Measurement], targets: Sequence[Target]
    ) -> list[list[Result]]:
        shares = self.shares([measurement["similarity"] for measurement in measurements])
        return [
            [
                graded(share, target.scale, measurement["similarity"], measurement.get("notes", ()))
                for share, measurement in zip(shares, measurements, strict=True)
            ]
            for target in targets
        ]
