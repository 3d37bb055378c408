"""Comparing BERT's vectors of whole texts (Takeuchi et al. 2021, sections 3.6 and 4.6)."""

from pathlib import Path

import numpy as np

from scoring.method import gettext_noop
from scoring.models.cache import remembered
from scoring.models.loading import identify, load, locate
from scoring.published.cosine import CosineMethod, Embed
from scoring.types import InputError, Options, Progress, Prompt, ResourceError


def bert_folder(options: Options, progress: Progress) -> Path:
    if options.bert is None:
        raise ResourceError("This method needs a BERT model, and that is turned off.")
    return locate(options.bert, progress)


class Bert(CosineMethod):
    """Equations 20-21, read from the highest layer that is not dropped."""

    title = gettext_noop("BERT vectors")
    description = gettext_noop("Compares BERT's vectors of the whole texts (equations 20-21).")
    resources = ("bert",)
    is_slow = True

    def __init__(self, dropped_layers: int = 0) -> None:
        self.dropped_layers = dropped_layers
        if dropped_layers:
            self.title = gettext_noop("BERT without its top layers")

    def models(self, prompt: Prompt, options: Options) -> tuple[str, ...]:
        return (str(options.bert),) if options.bert else ()

    def embedding(self, prompt: Prompt, options: Options, progress: Progress) -> Embed:
        from scoring.models.bert import cls_vectors

        folder = bert_folder(options, progress)
        bert = load(folder, progress)
        layers = bert.network.config.num_hidden_layers
        if self.dropped_layers >= layers:
            raise InputError(f"bert-{self.dropped_layers} would leave none of the model's {layers} layers.")
        source = f"cls {identify(folder, progress)}"

        def embed(text: str) -> np.ndarray:
            # Every layer is remembered, so that `bert` and each `bert-N` share one pass.
            [vectors] = remembered(source, [text], lambda _: [cls_vectors(bert, text)], options.cache)
            return vectors.reshape(layers, -1)[-1 - self.dropped_layers]

        return embed
