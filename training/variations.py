"""One pass over the lessons, in which answers and key points are varied by rules that keep their labels true."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from scoring.types import Coverage
from training.examples import Example, Lesson, Row, Tick, labelled

VARIATIONS = {"as written": 58, "scored": 12, "padded": 10, "fewer points": 10, "joined points": 10}
"""How often a ticked answer is read against the model answer, as when a teacher writes no key points; is joined to a
classmate's, so that points lie buried in a long answer; is asked about only one or two of its points; or about two
points as one."""
MOST_ANSWERS = 14
"""From one class in one pass, so that the judge learns to read and does not learn one large class by heart."""
NOTED = 0.2
"""The share of Japanese key points that are followed by a note for the marker."""
NOTES = {
    Coverage.COVERED: (
        "。「{}」でも可。",
        "（「{}」なども可）。",
        "。「{}」という内容でもよい。",
        "。例：{}",
        "。別解：{}。",
    ),
    Coverage.PARTLY: ("。「{}」だけでは不十分。", "（「{}」のみは部分点）。"),
    Coverage.WRONG: ("。「{}」は不可。", "（「{}」としたものは誤り）。"),
}
BARE_NOTES = ("（同意可）。", "。同じ趣旨であればよい。", "。用語がなくても、意味が通れば可。", "。（２点）")
FRAME = re.compile(r"(?:こと|という点|点)?(?:[をにがと](?:述べ|触れ|指摘し|書け|書い|説明し|示し|挙げ)ている)?。?$")
LINKS = ("こと、および", "ことと、", "点と、", "。そして、")
ENDINGS = ("ことを述べている。", "ことを書いている。", "点にふれている。", "。")
TERM = re.compile(r"[一-鿿ァ-ヶー]{2,}|[A-Za-z]{5,}")
SHRUGS = {
    "ja": ("わかりません。", "時間が足りませんでした", "特になし", "授業で習った通りだと思う。", "はい", "あああ"),
    "en": ("I don't know.", "not answered", "I ran out of time", "As we saw in the lecture.", "no idea", "asdf"),
}


def epoch_of(lessons: Sequence[Lesson], chance: random.Random) -> list[Example]:
    """Shuffled. Each draws other answers of a large class, and varies them in other ways."""
    epoch, with_model_answers = [], [lesson.prompt for lesson in lessons if lesson.prompt["model_answers"]]
    for lesson in lessons:
        examples = list(labelled(lesson))
        drawn = chance.sample(examples, min(len(examples), MOST_ANSWERS))
        if not examples:
            continue
        if lesson.prompt.get("opinion"):
            others = [other for other in lessons if other.prompt.get("opinion") and other is not lesson]
            epoch += [*drawn, strayed(chance.choice(drawn), next(labelled(chance.choice(others))))]
            continue
        is_japanese = lesson.prompt["language"] == "ja"
        drawn = [_varied(example, examples, is_japanese, chance) if example.ticks else example for example in drawn]
        drawn.append(_made_by_rule(lesson.prompt, examples[0], chance.choice(with_model_answers), chance))
        epoch += [with_notes(example, examples, chance) for example in drawn] if is_japanese else drawn
    chance.shuffle(epoch)
    return epoch


def _varied(example: Example, classmates: Sequence[Example], is_japanese: bool, chance: random.Random) -> Example:
    [way] = chance.choices(list(VARIATIONS), list(VARIATIONS.values()))
    if way == "scored":
        return Example(example.answer, (), example.model_answers, example.share)
    ticks = list(example.ticks)
    if way == "fewer points":
        ticks = chance.sample(ticks, min(len(ticks), chance.randint(1, 2)))
    if way == "joined points" and is_japanese and len(ticks) > 1:
        first = chance.randrange(len(ticks) - 1)
        ticks[first : first + 2] = [joined(ticks[first], ticks[first + 1], chance)]
    ticked = Example(example.answer, ticks)
    return padded(ticked, classmates, chance) if way == "padded" else ticked


def with_notes(example: Example, classmates: Sequence[Example], chance: random.Random) -> Example:
    """Marking schemes quote wordings that pass or fail. The judge must not take them for the answer's own."""

    def noted(tick: Tick) -> Tick:
        quoting = [
            chance.choice(NOTES[theirs.verdict]).format(_clause_before(other.answer, theirs.decided_at[0]))
            for other in classmates
            for theirs in other.ticks
            if theirs.statement == tick.statement and other.answer not in example.answer
            if len(theirs.decided_at) == 1 and theirs.verdict in NOTES
        ]
        note = chance.choice([*(note for note in quoting if 16 < len(note) < 50), chance.choice(BARE_NOTES)])
        return tick._replace(statement=tick.statement.removesuffix("。") + note)

    return replace(example, ticks=[noted(tick) if chance.random() < NOTED else tick for tick in example.ticks])


def _clause_before(answer: str, end: int) -> str:
    return re.split("[。\n]", answer[:end].rstrip("。、"))[-1]


def joined(first: Tick, second: Tick, chance: random.Random) -> Tick:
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


def padded(example: Example, classmates: Sequence[Example], chance: random.Random) -> Example:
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


def strayed(essay: Example, other: Example) -> Example:
    """The essay handed in to the other's question. It argues as well as before, and answers nothing."""
    own = {tick.statement: tick for tick in essay.ticks}
    return Example(
        essay.answer, [own.get(statement, Tick(statement, Coverage.MISSING)) for statement in other.statements]
    )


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
