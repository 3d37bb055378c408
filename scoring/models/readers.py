"""Two ways to run the judge: with a trained adapter, or with any entailment model as it is."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from scoring.models import linear
from scoring.models.deberta import LONGEST, Case
from scoring.models.judge import Finding, Question
from scoring.models.judge_network import JudgeNetwork, Output
from scoring.models.loading import Loaded, read
from scoring.text.splitting import sentence_spans, sentences
from scoring.types import ResourceError

STRETCH, OVERLAP = 320, 64
"""In tokens. A longer answer is read in stretches, which overlap so that no clause is cut in all of them."""
STATEMENT_TOKENS = 256
"""How many share a reading of the answer. Attention costs the square of their number."""
BATCH_TOKENS = {"int8": 768, "bfloat16": 0, "float32": 0}
"""How many share a pass. Integer sums are exact, so only there is an answer's result the same in any batch."""

Item = TypeVar("Item")


class Stretch(NamedTuple):
    tokens: list[int]
    sentence_of: list[int]
    """For each token, the index of its sentence, or -1 for the opening and closing tokens."""


def stretches_of(answer: str, loaded: Loaded) -> list[Stretch]:
    found = loaded.tokenize(
        answer, max_length=STRETCH, stride=OVERLAP, return_overflowing_tokens=True, return_offsets_mapping=True
    )
    starts = [start for start, _ in sentence_spans(answer)]
    return [
        Stretch(tokens, [bisect_left(starts, end) - 1 for _, end in offsets])
        for tokens, offsets in zip(found["input_ids"], found["offset_mapping"], strict=True)
    ]


def statement_tokens(statements: Sequence[str], loaded: Loaded) -> list[list[int]]:
    return loaded.tokenize(list(statements), max_length=LONGEST - STRETCH)["input_ids"]


def in_batches(items: Iterable[Item], size: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """Runs of items whose sizes add up to no more than `most`, unless one alone is larger."""
    batch: list[Item] = []
    for item in items:
        if batch and sum(map(size, [*batch, item])) > most:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


def findings_in(stretch: Stretch, output: Output) -> list[Finding]:
    chances, pointers = output.verdicts.softmax(dim=1).cpu().numpy(), output.pointers.softmax(dim=1).cpu().numpy()
    sentence_of = np.array(stretch.sentence_of)
    deciding = [np.bincount(sentence_of.clip(0), row * (sentence_of >= 0)).argmax() for row in pointers]
    return list(map(Finding, chances, map(int, deciding), output.states.float().cpu().numpy()))


class AdaptedReader:
    def __init__(self, folder: Path, adapter_file: Path, precision: str | None) -> None:
        self._loaded = read(folder, "AutoModelForSequenceClassification", dtype="auto")
        base = self._loaded.network
        precision = (precision or linear.fastest_precision()) if base.device.type == "cpu" else "float32"
        adapter = {name: weight.to(base.device, torch.float32) for name, weight in load_file(adapter_file).items()}

        def merged(name: str, weight: Tensor, bias: Tensor) -> linear.Linear:
            if f"{name}.down" in adapter:
                weight = weight + (adapter.pop(f"{name}.down") @ adapter.pop(f"{name}.up")).T
            return linear.PRECISIONS[precision](weight, bias)

        self._network, self._batch_tokens = JudgeNetwork(base, adapter, merged), BATCH_TOKENS[precision]

    def __call__(self, questions: Sequence[Question]) -> Iterator[list[list[Finding]]]:
        plans = [self._plan(*question) for question in questions]
        cases = [
            Case(stretch.tokens, group) for stretches, groups in plans for stretch in stretches for group in groups
        ]
        with torch.inference_mode():
            batches = in_batches(cases, lambda case: case.size, self._batch_tokens)
            outputs = iter([output for batch in batches for output in self._network(batch)])
        for stretches, groups in plans:
            by_stretch = [
                [found for output in islice(outputs, len(groups)) for found in findings_in(stretch, output)]
                for stretch in stretches
            ]
            yield [list(each) for each in zip(*by_stretch, strict=True)]

    def _plan(self, answer: str, statements: Sequence[str]) -> tuple[list[Stretch], list[list[list[int]]]]:
        groups = in_batches(statement_tokens(statements, self._loaded), len, STATEMENT_TOKENS)
        return stretches_of(answer, self._loaded), list(groups)


class PlainReader:
    """Each pair of neighbouring sentences is a premise. Such a model never says that a statement is partly there."""

    def __init__(self, folder: Path) -> None:
        self._loaded = read(folder, "AutoModelForSequenceClassification")
        labels = {label.casefold(): column for column, label in self._loaded.network.config.id2label.items()}
        if "entailment" not in labels or not labels.keys() & {"contradiction", "not_entailment"}:
            raise ResourceError(f"The model in {folder} is no entailment model: its labels are {', '.join(labels)}.")
        self._labels = labels

    def __call__(self, questions: Sequence[Question]) -> Iterator[list[list[Finding]]]:
        for answer, statements in questions:
            own = sentences(answer)
            starts = range(max(1, len(own) - 1))
            yield [
                [self._find(own[start : start + 2], start, statement) for start in starts] for statement in statements
            ]

    def _find(self, premise: list[str], start: int, statement: str) -> Finding:
        network = self._loaded.network
        inputs = self._loaded.tokenize(" ".join(premise), statement, return_tensors="pt").to(network.device)
        with torch.inference_mode():
            logits = network(**inputs).logits[0]
        chances = dict(zip(self._labels, logits.softmax(dim=0)[list(self._labels.values())].tolist(), strict=True))
        stated, wrong = chances["entailment"], chances.get("contradiction", 0.0)
        nearest = int(np.argmax([len(set(sentence) & set(statement)) for sentence in premise]))
        return Finding(np.array([stated, 0, max(0, 1 - stated - wrong), wrong]), start + nearest, logits.cpu().numpy())
