"""As many different essays as a benchmark needs, drawn from the sentences of the demo's answers."""

import csv
import io
import random

from essaygrader.demo import demo_lines

CHARACTERS = 250


def new_essays(count: int, seed: object = 0) -> list[str]:
    sentences = [f"{part}。" for answer in demo_lines("answers") for part in answer["text"].split("。") if part]
    draw = random.Random(str(seed))
    return ["".join(draw.sample(sentences, 15))[:CHARACTERS] for _ in range(count)]


def class_csv(students: int, prompts: int = 1, seed: object = 0) -> bytes:
    essays, text = iter(new_essays(students * prompts, seed)), io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["学籍番号", "氏名", *(f"解答{number}" for number in range(1, prompts + 1))])
    writer.writerows([f"{n:06}", f"受験者{n}", *(next(essays) for _ in range(prompts))] for n in range(students))
    return text.getvalue().encode("utf-8-sig")
