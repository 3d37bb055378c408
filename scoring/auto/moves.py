"""The moves of an opinion essay, as the judge finds them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoring.auto.key import LONGEST_POINT, Key
from scoring.auto.passage import Passage
from scoring.auto.verdicts import COVERED, MISSING, PARTLY, WRONG
from scoring.auto.wording import share
from scoring.models.judge import Finding, Judge
from scoring.types import Move, Strength

LONGEST_QUESTION = 90
"""In characters. A longer question is cut to its end, where it says what is asked."""
MAIN_CLAIMS = 5
"""How many of the passage's sentences are looked for in an essay."""
SHORTEST_CLAIM = 15
COPIED = 0.5
"""The share of an essay's wording from which it has copied the passage, and not taken it in."""


class Made(NamedTuple):
    """How far an essay makes one move."""

    chances: np.ndarray
    """Of each `Strength`, in their order."""
    sentence: int

    @classmethod
    def of(cls, finding: Finding) -> "Made":
        found, weak, missing, wrong = finding.chances[[COVERED, PARTLY, MISSING, WRONG]]
        return cls(np.array([found, weak, missing + wrong]), finding.sentence)

    @property
    def credit(self) -> float:
        return float(self.chances @ (1, 0.5, 0))

    @property
    def strength(self) -> Strength:
        return list(Strength)[self.chances.argmax()]


class Argument(NamedTuple):
    """What the judge found in one essay."""

    moves: dict[Move, Made]
    uptake: float | None = None
    """How much of the passage's main claims it takes up, for or against. None without a passage."""


def move_statements(question: str) -> dict[str, str]:
    """The judge is trained on exactly these words."""
    return {
        "position": "書き手が自分の立場をはっきり示している",
        "reasons": "意見を支える理由を説明している",
        "example": "具体的な事例や体験を挙げている",
        "counterargument": "反対の意見を取り上げて、それに答えている",
        "conclusion": "初めの主張と一貫した結論でまとめている",
        "answers_question": f"次の問いに答えている：{question[-LONGEST_QUESTION:]}",
    }


def claim_statement(claim: str) -> str:
    """An essay may dispute the claim. It is wrong only if it misreports it."""
    return f"筆者の主張を踏まえている：{claim}"


def find_moves(judge: Judge, key: Key, answers: Sequence[Passage]) -> list[Argument]:
    statements, claims = move_statements(key.prompt.question), main_claims(key)
    findings = judge.judge([(answer.text, [*statements.values(), *map(claim_statement, claims)]) for answer in answers])
    return [
        _argument(
            key, answer, dict(zip(map(Move, statements), map(Made.of, own), strict=False)), own[len(statements) :]
        )
        for answer, own in zip(answers, findings, strict=True)
    ]


def main_claims(key: Key) -> list[str]:
    """The passage's sentences whose words recur in it or in the question. A thesis tends to come late."""
    sentences = [each for each in key.lecture.sentences if SHORTEST_CLAIM <= len(each.text) <= 2 * LONGEST_POINT]
    counts = Counter(word for sentence in sentences for word in sentence.words)

    def centrality(index: int) -> float:
        words = sentences[index].words
        recurring = key.weight((word for word in words if counts[word] > 1 or word in key.question.words), 1.5)
        return recurring / np.sqrt(key.weight(words, 1) + 1) * (1 + index / len(sentences))

    return [sentences[index].text for index in sorted(sorted(range(len(sentences)), key=centrality)[-MAIN_CLAIMS:])]


def _argument(key: Key, answer: Passage, moves: dict[Move, Made], by_claim: Sequence[Finding]) -> Argument:
    if not by_claim:
        return Argument(moves)
    claims = list(map(Made.of, by_claim))
    best = max(claims, key=_credit)
    # "Give your view on the passage" names no subject. A position on what the passage claims answers it.
    on_passage = min(best, moves[Move.POSITION], key=_credit)._replace(sentence=moves[Move.POSITION].sentence)
    moves[Move.ANSWERS_QUESTION] = max(moves[Move.ANSWERS_QUESTION], on_passage, key=_credit)
    if share(answer.shingles, key.lecture_shingles) >= COPIED:
        claims = list(map(_weakened, claims))
    moves[Move.PASSAGE] = max(claims, key=_credit)
    uptake = (moves[Move.PASSAGE].credit + float(np.mean(list(map(_credit, claims))))) / 2
    return Argument(moves, uptake)


def _weakened(made: Made) -> Made:
    found, weak, missing = made.chances
    return made._replace(chances=np.array([0, found + weak, missing]))


def _credit(made: Made) -> float:
    return made.credit
