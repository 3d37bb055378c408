"""`wdmidf` against the plain script that a researcher would write, each in a new process, by CPU time."""

import math
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.essays import CHARACTERS, new_essays

ESSAYS = 2_000
RUNS = 3

Scorer = Callable[[str, list[str]], list[int | None]]


def plain_script(model_answer: str, essays: list[str]) -> list[int | None]:
    import fugashi
    import unidic_lite
    import wordfreq

    tagger = fugashi.Tagger(f'-d "{unidic_lite.DICDIR}"')
    frequencies = wordfreq.get_frequency_dict("ja")

    def bag(text: str) -> Counter[str]:
        content = ("名詞", "動詞", "形容詞", "形状詞")
        return Counter(word.feature.lemma or word.surface for word in tagger(text) if word.feature.pos1 in content)

    reference = bag(model_answer)
    idf = {word: -math.log(1 - math.exp(-300 * frequencies.get(word, 1e-8))) for word in reference}
    sums = [sum(count * idf[word] for word, count in (bag(essay) & reference).items()) for essay in essays]
    highest = max(sums)
    return [max(1, math.ceil(5 * value / highest)) for value in sums]


def library(model_answer: str, essays: list[str]) -> list[int | None]:
    from scoring import Prompt, score

    return [result.score for result in score(Prompt(model_answers=[model_answer]), essays, method="wdmidf")]


def measure() -> list[tuple[str, str]]:
    model_answer, *essays = new_essays(2 * ESSAYS + 1)
    plain, ours = [], []
    for _ in range(RUNS):
        plain.append(_in_new_process(plain_script, model_answer, essays))
        ours.append(_in_new_process(library, model_answer, essays))
    what = f"wdmidf on {ESSAYS:,} new essays of {CHARACTERS} characters"
    lines = []
    for index, when in enumerate(("start-up included", "once started")):
        baseline, seconds = (min(run[index] for run in runs) for runs in (plain, ours))
        lines.append(
            (f"{what}, {when}", f"{baseline / seconds:.1f}× a plain script ({seconds:.2f} s, {baseline:.2f} s)")
        )
    return lines


def _in_new_process(scorer: Scorer, model_answer: str, essays: list[str]) -> list[float]:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_time_two_classes, scorer, model_answer, essays).result()


def _time_two_classes(scorer: Scorer, model_answer: str, essays: list[str]) -> list[float]:
    seconds = []
    for half in (essays[:ESSAYS], essays[ESSAYS:]):
        start = time.process_time()
        scorer(model_answer, half)
        seconds.append(time.process_time() - start)
    return seconds
