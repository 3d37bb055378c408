"""What the judge learns from: ticked or scored answers, and worthless ones made by rule."""

import json
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from scoring.auto.moves import move_statements
from scoring.text.splitting import statements
from scoring.types import Coverage

DATA = Path(__file__).with_name("data")
VERDICTS = {2: Coverage.COVERED, 1: Coverage.PARTLY, 0: Coverage.MISSING, -1: Coverage.WRONG}
VARIATIONS = {"as written": 68, "scored": 12, "padded": 12, "fewer points": 8}
"""How often a ticked answer is read against the model answer, as when a teacher writes no key points; is joined to a
classmate's, so that points lie buried in a long answer; or is asked about only one or two of its points."""
MOST_ANSWERS = 30
"""From one class in one pass, so that the judge learns to read and does not learn one large class by heart."""
JOINED = 0.35
FRAME = re.compile(r"(?:こと|という点|点)?(?:[をにがと](?:述べ|触れ|指摘し|書け|書い|説明し|示し|挙げ)ている)?。?$")
LINKS, ENDINGS = (
    ("こと、および", "ことと、", "点と、", "。そして、"),
    ("ことを述べている。", "ことを説明している。", "点に触れている。", "。"),
)
TERM = re.compile(r"[一-鿿ァ-ヶー]{2,}|[A-Za-z]{5,}")
SHRUGS = {
    "ja": ("わかりません。", "時間が足りませんでした", "特になし", "授業で習った通りだと思う。", "はい", "あああ"),
    "en": ("I don't know.", "not answered", "I ran out of time", "As we saw in the lecture.", "no idea", "asdf"),
}

Row = dict[str, Any]


class Tick(NamedTuple):
    statement: str
    verdict: Coverage
    decided_at: Sequence[int] = ()
    """Where the clauses that decide it end in the answer, if that is known."""


@dataclass(frozen=True)
class Example:
    answer: str
    ticks: Sequence[Tick] = ()
    model_answers: Sequence[Sequence[str]] = ()
    """The statements of each, where only the answer's score is known."""
    share: float = 0.0
    """That score, from 0 to 1."""

    @property
    def statements(self) -> list[str]:
        return [*(tick.statement for tick in self.ticks), *(each for model in self.model_answers for each in model)]


class Lesson(NamedTuple):
    """A row of prompts.jsonl, and its rows of answers.jsonl."""

    prompt: Row
    answers: list[Row]


def read_lessons(folder: Path) -> list[Lesson]:
    def rows(name: str) -> list[Row]:
        return [json.loads(line) for line in (folder / name).read_text(encoding="utf-8").split("\n") if line]

    answers = defaultdict(list)
    for answer in rows("answers.jsonl"):
        if answer["text"].strip():
            answers[answer["prompt_id"]].append(answer)
    return [Lesson(prompt, answers[prompt["prompt_id"]]) for prompt in rows("prompts.jsonl")]


def labelled(lesson: Lesson) -> Iterator[Example]:
    """Each answer with its ticks if it has any, and else with its score."""
    prompt = lesson.prompt
    models = list(map(statements, prompt["model_answers"]))
    for answer in lesson.answers:
        if moves := answer.get("moves"):
            wording, places = move_statements(prompt["question"]), answer["decided_at"]
            yield Example(answer["text"], [Tick(wording[move], VERDICTS[moves[move]], places[move]) for move in moves])
        elif points := answer.get("points"):
            places = answer.get("decided_at", [()] * len(points))
            ticks = list(map(Tick, prompt["key_points"], map(VERDICTS.__getitem__, points), places))
            yield Example(answer["text"], ticks, models, fmean(max(0, point) for point in points) / 2)
        else:
            low, high = prompt["min_score"], prompt["max_score"]
            yield Example(answer["text"], (), models, (fmean(answer["ratings"]["comprehension"]) - low) / (high - low))


def is_held_out(lesson: Lesson) -> bool:
    """One ticked prompt in twelve is never taught, so that it can calibrate the judge and test it."""
    is_ticked = bool(lesson.prompt.get("key_points") or lesson.prompt.get("opinion"))
    return is_ticked and zlib.crc32(lesson.prompt["prompt_id"].encode()) % 12 == 0


def epoch_of(lessons: Sequence[Lesson], chance: random.Random) -> list[Example]:
    """One shuffled pass over the lessons. Each draws other answers of a large class, and makes other ones by rule."""
    epoch, with_model_answers = [], [lesson.prompt for lesson in lessons if lesson.prompt["model_answers"]]
    for lesson in lessons:
        examples = list(labelled(lesson))
        drawn = chance.sample(examples, min(len(examples), MOST_ANSWERS))
        if lesson.prompt.get("opinion"):
            epoch += drawn
        elif examples:
            epoch += [_varied(example, examples, chance) if example.ticks else example for example in drawn]
            epoch.append(_made_by_rule(lesson.prompt, examples[0], chance.choice(with_model_answers), chance))
    chance.shuffle(epoch)
    return epoch


def _varied(example: Example, classmates: Sequence[Example], chance: random.Random) -> Example:
    [way] = chance.choices(list(VARIATIONS), list(VARIATIONS.values()))
    if way == "scored":
        return Example(example.answer, (), example.model_answers, example.share)
    if way == "fewer points":
        return Example(example.answer, chance.sample(example.ticks, min(len(example.ticks), chance.randint(1, 2))))
    ticked = Example(example.answer, example.ticks)
    return _padded(ticked, classmates, chance) if way == "padded" else ticked


def sampled(example: Example, chance: random.Random) -> Example:
    """For a judge that reads the answer anew for each point: two of them, of which one may be two points in one."""
    ticks = chance.sample(example.ticks, min(len(example.ticks), 2))
    if len(example.ticks) > 1 and chance.random() < JOINED and len(ticks[0].statement) < 35:
        first = chance.randrange(len(example.ticks) - 1)
        ticks[0] = _joined(example.ticks[first], example.ticks[first + 1], chance)
    return Example(example.answer, ticks, example.model_answers, example.share)


def _joined(first: Tick, second: Tick, chance: random.Random) -> Tick:
    """Real marking schemes often ask for two linked things at once, and give half for one of them."""
    opening, closing = (FRAME.sub("", tick.statement) for tick in (first, second))
    statement = f"{opening}{chance.choice(LINKS)}{closing}{chance.choice(ENDINGS)}"
    verdicts = {first.verdict, second.verdict}
    if Coverage.WRONG in verdicts:
        return Tick(statement, Coverage.WRONG, (first if first.verdict is Coverage.WRONG else second).decided_at)
    if verdicts == {Coverage.PARTLY, Coverage.MISSING}:
        return first  # Teachers differ on a quarter of a point.
    verdict = first.verdict if len(verdicts) == 1 else Coverage.PARTLY
    return Tick(statement, verdict, [*first.decided_at, *second.decided_at])


def _padded(example: Example, classmates: Sequence[Example], chance: random.Random) -> Example:
    """The answer beside a classmate's that takes up none of the same points. Together they state what either does."""

    def is_apart(other: Example) -> bool:
        pairs = zip(example.ticks, other.ticks, strict=True)
        return all(Coverage.MISSING in (own.verdict, theirs.verdict) for own, theirs in pairs)

    if not (others := [other for other in classmates if other.answer != example.answer and is_apart(other)]):
        return example
    first, second = chance.sample([example, chance.choice(others)], 2)
    opening = first.answer + ("" if first.answer.endswith("。") else "\n")
    ticks = [
        late._replace(decided_at=[len(opening) + end for end in late.decided_at])
        if early.verdict is Coverage.MISSING
        else early
        for early, late in zip(first.ticks, second.ticks, strict=True)
    ]
    return Example(opening + second.answer, ticks)


def _made_by_rule(prompt: Row, like: Example, other: Row, chance: random.Random) -> Example:
    """The model answer, which states everything; or something that states nothing."""
    model = prompt["model_answers"][0]
    terms = list(dict.fromkeys(TERM.findall(model)))
    chance.shuffle(terms)
    worthless = [chance.choice(SHRUGS[prompt["language"]]), prompt["question"]]
    if len(terms) > 3:
        worthless.append(chance.choice(("、", " ") if prompt["language"] == "ja" else (", ", " ")).join(terms))
    if not set(terms) & set(TERM.findall(other["model_answers"][0])):
        worthless.append(other["model_answers"][0])
    points = chance.choice([like.model_answers[0], prompt.get("key_points") or like.model_answers[0]])
    if chance.random() < 0.25:
        return Example(model, [Tick(statement, Coverage.COVERED) for statement in points])
    return Example(chance.choice(worthless), [Tick(statement, Coverage.MISSING) for statement in points])
