"""How sure a classifier is that an answer belongs to its own prompt (Takeuchi et al. 2021, appendix A.4)."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from scoring.method import gettext_noop
from scoring.published.base import SimilarityMethod, references_of, reporting
from scoring.published.bert import bert_folder
from scoring.text import sentences
from scoring.types import InputError, Measurement, Options, Progress, Prompt

if TYPE_CHECKING:
    from scoring.models.classifier import SentenceClassifier

Examples = tuple[str, ...]

_training = Lock()


class Classifier(SimilarityMethod):
    """Equations A.11-A.13."""

    title = gettext_noop("Prompt classifier")
    description = gettext_noop(
        "Trains BERT to tell this prompt from the exam's others, so it needs two (equations A.11-A.13)."
    )
    parameters = ("other_prompts",)
    resources = ("bert",)
    is_slow = True

    def models(self, prompt: Prompt, options: Options) -> tuple[str, ...]:
        return (str(options.bert),) if options.bert else ()

    def measure(
        self, prompt: Prompt, answers: Sequence[str], options: Options, progress: Progress
    ) -> list[Measurement]:
        # Sorted, so that all the prompts of an exam share one training.
        classes = tuple(sorted({_examples(each) for each in (prompt, *prompt.other_prompts)}))
        if len(classes) < 2:
            raise InputError("classifier needs two or more prompts, with different model answers or reference texts.")
        with _training:
            classifier = _trained(bert_folder(options, progress), classes)
        own = classes.index(_examples(prompt))
        return [{"similarity": classifier.probabilities(answer)[own]} for answer in reporting(answers, progress)]


def _examples(prompt: Prompt) -> Examples:
    return tuple(sentence for text in references_of(prompt) for sentence in sentences(text))


@lru_cache(maxsize=1)
def _trained(folder: Path, classes: tuple[Examples, ...]) -> "SentenceClassifier":
    from scoring.models.classifier import SentenceClassifier

    return SentenceClassifier(folder, classes)
