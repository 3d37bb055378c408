"""Scoring an essay that argues the student's own view, by what it does and never by which side it takes.

No signal here rewards a signpost such as なぜなら, and none compares an essay with its classmates.
"""

import json
import math
import re
from functools import cache
from pathlib import Path
from statistics import fmean

from scoring.auto.gaming import Doubt
from scoring.auto.key import Key
from scoring.auto.meaning import Meaning
from scoring.auto.moves import Argument
from scoring.auto.passage import Passage, runs
from scoring.auto.prior import Weights
from scoring.auto.wording import share
from scoring.text import count_characters
from scoring.types import Flag, Move, Strength

WEIGHTS_FILE = Path(__file__).with_name("opinion_weights.json")
SUPPORT = (Move.REASONS, Move.EXAMPLE, Move.COUNTERARGUMENT)
SUBSTANCE = (Move.POSITION, *SUPPORT, Move.CONCLUSION)
USUAL_UPTAKE = 0.68
"""Stands in where there is no passage."""
NEAR = {True: 0.76, False: 0.63}
"""An essay's usual cosine with the prompt, with a passage and without one."""
STRAYED, ELSEWHERE = -0.12, -0.2
"""How far below that an essay may be off topic, and surely is."""
LEAST_SHARED = {True: 0.1, False: 0.02}
"""The share of its words that an essay on the subject has in common with the prompt, with a passage and without."""
ENOUGH = {"ja": 200, "en": 500}
"""In characters, where the question states no limit."""
WINDOW = 40
"""Variety is counted in runs of this many words, so that it does not fall with length."""
VAGUE = re.compile(
    "大切|大事|重要|さまざま|様々|いろいろ|色々|しっかり|必要|問題|難しい|考え|思[ういっ]|とても|たくさん"
)
SIGNPOSTS = {
    "ja": re.compile("(確かに|たしかに|もちろん)|(なぜなら)|(例えば|たとえば)|(以上|したがって|このように|よって、)"),
    "en": re.compile(r"(?i)\b(?:(admittedly|of course|it is true)|(because)|(for example)|(in conclusion|therefore))"),
}


@cache
def opinion_weights(axis: str) -> Weights:
    """They are fitted on Japanese. An English essay has only the signals that mean the same in both languages."""
    return Weights(**json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))[axis])


def opinion_signals(key: Key, answer: Passage, meaning: Meaning, argument: Argument | None) -> dict[str, float]:
    words, length = [term.word for term in answer.terms], count_characters(answer.text)
    signals = {
        "variety": fmean([len(set(run)) / len(run) for run in runs(words, WINDOW)] or [0]) * min(1, length / 100),
        "repeated": 1 - len(set(answer.shingles)) / len(answer.shingles) if answer.shingles else 0.0,
        "copied": share(answer.shingles, key.lecture_shingles),
        "brevity": math.log(max(1, (0.7 * key.limit if key.limit else ENOUGH[key.language]) / length)),
    }
    if key.language == "ja":
        signals["rarity"] = key.weight(answer.words, 1) / (len(answer.words) or 1)
        signals["vagueness"] = 100 * len(VAGUE.findall(answer.text)) / max(length, ENOUGH["ja"])
    if (nearness := _nearness(key, meaning)) is not None:
        signals["nearness"] = nearness
    if argument:
        signals |= {move.value: argument.moves[move].credit for move in (Move.ANSWERS_QUESTION, *SUBSTANCE)}
        signals["uptake"] = USUAL_UPTAKE if argument.uptake is None else argument.uptake
        signals["argued_answer"] = signals[Move.ANSWERS_QUESTION] * fmean(signals[move] for move in SUBSTANCE)
    return signals


def opinion_doubts(
    key: Key, answer: Passage, meaning: Meaning, argument: Argument | None, usual: dict[Flag, Doubt]
) -> dict[Flag, Doubt]:
    """`usual` are the doubts that any answer may raise. To dispute the passage is no fault here."""
    doubts = {flag: doubt for flag, doubt in usual.items() if flag is not Flag.REVERSED_MEANING}
    if argument is None:
        # An essay of one's own shares few words with its question, so only the judge can make this sure.
        return doubts | ({Flag.OFF_TOPIC: Doubt.SUSPECTED} if Flag.OFF_TOPIC in doubts else {})
    made = {move: each.strength for move, each in argument.moves.items()}
    signposts = {match.lastindex for match in SIGNPOSTS[key.language].finditer(answer.text)}
    is_empty = len(signposts) >= 2 and all(made[move] is not Strength.FOUND for move in SUPPORT)
    strayed = _strayed(key, answer, argument, _nearness(key, meaning), doubts.get(Flag.OFF_TOPIC, Doubt.NONE))
    doubts |= {
        Flag.OFF_TOPIC: strayed,
        Flag.NO_OPINION: Doubt(made[Move.POSITION] is Strength.MISSING),
        Flag.EMPTY_FRAME: Doubt(is_empty),
    }
    return {flag: doubt for flag, doubt in doubts.items() if doubt}


def _nearness(key: Key, meaning: Meaning) -> float | None:
    if meaning.relevance is None or key.language != "ja":
        return None
    return meaning.relevance - NEAR[bool(key.lecture.sentences)]


def _strayed(key: Key, answer: Passage, argument: Argument, nearness: float | None, by_words: Doubt) -> Doubt:
    """The encoder needs the judge or the words to agree, since each misjudges an essay that comes at it sideways."""
    answers = argument.moves[Move.ANSWERS_QUESTION].strength is Strength.FOUND
    if nearness is None:
        return Doubt.NONE if answers else by_words
    if answers and key.familiar(answer) >= LEAST_SHARED[bool(key.lecture.sentences)]:
        return Doubt.NONE
    return Doubt((nearness < STRAYED) + (nearness < ELSEWHERE))
