"""Having the model read many answers, a few at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from scoring.llm.failures import Failure, ReadingError
from scoring.llm.reply import Reading, reading_of
from scoring.llm.request import SYSTEM, VERSION, Task
from scoring.models.cache import digest, remembered_bytes
from scoring.text.planted import without_instructions
from scoring.types import Options

if TYPE_CHECKING:
    from scoring.llm.client import Client

Attempt = Reading | ReadingError


def model_digest(options: Options) -> str:
    """Stands for the model, and for the way that it is asked."""
    return digest([VERSION, options.llm_url, options.llm_model]).hex()


def read(task: Task, answers: Sequence[str], options: Options, remember: bool = False) -> Iterator[list[Attempt]]:
    """What became of each answer, in order and in batches. Nothing is raised but a forbidden address or setting.

    Once the server has failed on a whole batch, the rest fail alike without being sent.
    """
    from scoring.llm.client import Client  # It takes half a second to import.

    try:
        client = Client(options)
    except ReadingError as error:
        if error.failure is Failure.FORBIDDEN:
            raise
        yield [error] * len(answers)
        return
    size = max(4, 2 * options.llm_parallel)
    with closing(client), ThreadPoolExecutor(options.llm_parallel) as threads:
        attempt = partial(_attempt, client, task, options if remember else None)
        for start in range(0, len(answers), size):
            batch = list(threads.map(attempt, answers[start : start + size]))
            if len(failed := outages(batch)) == len(batch):
                unsent = ReadingError(failed[-1].failure, str(failed[-1]), was_sent=False)
                yield batch + [unsent] * len(answers[start + size :])
                return
            yield batch


def outages(attempts: Iterable[Attempt]) -> list[ReadingError]:
    """The failures that are the server's."""
    return [each for each in attempts if isinstance(each, ReadingError) and each.failure.may_pass]


def _attempt(client: "Client", task: Task, remembered_for: Options | None, answer: str) -> Attempt:
    shown = without_instructions(answer)

    def ask() -> Reading:
        return reading_of(client.complete(SYSTEM, task.message(shown), task.schema, task.most_tokens), task, shown)

    try:
        if not remembered_for:
            return ask()
        source, inputs = model_digest(remembered_for), [(repr(task), shown)]
        [stored] = remembered_bytes(source, inputs, lambda _: [json.dumps(ask()).encode()], remembered_for.cache)
        return json.loads(stored)
    except ReadingError as error:
        return error
