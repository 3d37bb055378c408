"""From the model's reply to a reading, of which every part has been checked."""

import json
import re
from enum import StrEnum
from typing import Any, NotRequired, TypedDict

from scoring.llm.failures import Failure, ReadingError
from scoring.llm.request import LONGEST_COMMENT, Task
from scoring.text.characters import INVISIBLE, normalise, origins
from scoring.types import Coverage, Span, Strength

SHORTEST_QUOTATION = 4
"""Fewer characters stand in almost any answer, and show nothing."""
AROUND_A_QUOTATION = "\"'“”‘’「」『』.。、,"


class Verdict(TypedDict):
    coverage: str
    """A key point's `Coverage`, or a move's `Strength`."""
    span: Span | None
    """Where its quotation stands in the answer. None if the point or move is missing."""


class Reading(TypedDict):
    """What the model made of one answer. It survives JSON, and depends on no other answer and nobody's marks."""

    shares: dict[str, float]
    """By a criterion's key: 0 is the bottom of its scale, and 1 the top."""
    points: list[Verdict | None]
    """None where the verdict is void."""
    moves: dict[str, Verdict | None]
    addresses_marker: bool
    comment: NotRequired[str]


def reading_of(reply: str, task: Task, answer: str) -> Reading:
    """Not every server enforces the schema. What is sound in a reply is kept, and the rest is left out."""
    said = _object_in(reply)
    scores, points, moves = (_mapping(said.get(part)) for part in ("scores", "points", "moves"))
    shares = {}
    for each in task.rubric:
        score, (low, high) = scores.get(each.key), each.scale
        if isinstance(score, int | float) and not isinstance(score, bool) and low <= score <= high:
            shares[each.key] = (score - low) / (high - low)
    verdicts = [_verdict(points.get(str(index + 1)), Coverage, answer) for index in range(len(task.points))]
    made = {move.value: _verdict(moves.get(move), Strength, answer) for move in task.moves}
    if not (shares or any(verdicts) or any(made.values())):
        raise ReadingError(Failure.MALFORMED, "The reply has no score or verdict that can be used.")
    reading = Reading(shares=shares, points=verdicts, moves=made, addresses_marker=said.get("addresses_marker") is True)
    if task.wants_comment and isinstance(comment := said.get("comment"), str):
        reading["comment"] = INVISIBLE.sub("", comment).strip()[:LONGEST_COMMENT]
    return reading


def find_quotation(quotation: str, answer: str) -> Span | None:
    """Models tidy spacing, width and case as they copy. Any other difference makes it no quotation."""
    wanted = "".join(normalise(quotation).split()).strip(AROUND_A_QUOTATION)
    plain = normalise(answer)
    whole = "".join(plain.split()).strip(AROUND_A_QUOTATION)
    if not wanted or not min(SHORTEST_QUOTATION, len(whole)) <= len(wanted) <= len(whole):
        return None
    if not (found := re.search(r"\s*".join(map(re.escape, wanted)), plain, re.IGNORECASE)):
        return None
    starts, ends = origins(answer, plain)
    return starts[found.start()], ends[found.end() - 1]


def _verdict(said: Any, choices: type[StrEnum], answer: str) -> Verdict | None:
    coverage, quotation = _mapping(said).get("verdict", ""), _mapping(said).get("quotation") or ""
    if coverage not in list(choices) or not isinstance(quotation, str):
        return None
    span = find_quotation(quotation, answer)
    if coverage == choices["MISSING"]:
        return Verdict(coverage=coverage, span=None) if span or not quotation.strip() else None
    return Verdict(coverage=coverage, span=span) if span else None


def _object_in(reply: str) -> dict[str, Any]:
    """A reasoning model may think aloud first, and many put a code fence around the JSON."""
    text = reply if reply.lstrip().startswith("{") else reply.rpartition("</think>")[2]
    try:
        return _mapping(json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0])
    except (ValueError, RecursionError):
        raise ReadingError(Failure.MALFORMED, "The reply is not JSON.") from None


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
