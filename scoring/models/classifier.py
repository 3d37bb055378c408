"""BERT with one layer on top, fine-tuned to tell groups of sentences apart (Takeuchi et al. 2021, appendix A.4)."""

from collections.abc import Sequence
from pathlib import Path

import torch

from scoring.models.bert import chunks, cls_vectors
from scoring.models.loading import read

BATCH = 16
EPOCHS = 7
LEARNING_RATE = 2e-5
SEED = 0


class SentenceClassifier:
    def __init__(self, folder: Path, classes: Sequence[Sequence[str]]) -> None:
        self._bert = read(folder, "AutoModel")  # Its own copy, because training changes it.
        examples = [
            (ids, label)
            for label, sentences in enumerate(classes)
            for sentence in sentences
            for ids in chunks(self._bert, sentence)
        ]
        with torch.random.fork_rng():
            torch.manual_seed(SEED)
            self._head = torch.nn.Linear(self._bert.network.config.hidden_size, len(classes))
            self._train(examples)

    @torch.inference_mode()
    def probabilities(self, text: str) -> list[float]:
        """Equations A.11-A.12."""
        top_layer = torch.from_numpy(cls_vectors(self._bert, text)[-1])
        return self._head(top_layer).softmax(dim=0).tolist()

    def _train(self, examples: Sequence[tuple[list[int], int]]) -> None:
        network = self._bert.network.train()
        # The token table is up to half of the model, and a few sentences touch almost none of it.
        network.get_input_embeddings().requires_grad_(False)
        optimiser = torch.optim.AdamW([*network.parameters(), *self._head.parameters()], LEARNING_RATE, fused=True)
        for _ in range(EPOCHS):
            for batch in torch.randperm(len(examples)).split(BATCH):
                # A batch's gradients are added up a sentence at a time, which needs no padding and little memory.
                for ids, label in (examples[index] for index in batch):
                    state = network(torch.tensor([ids], device=network.device)).last_hidden_state[0, 0]
                    loss = torch.nn.functional.cross_entropy(self._head(state.cpu()), torch.tensor(label))
                    (loss / len(batch)).backward()
                optimiser.step()
                optimiser.zero_grad()
        network.eval()
