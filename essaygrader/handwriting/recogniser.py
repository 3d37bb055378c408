"""From a strip of writing to characters. No dictionary has a say, so a student's own wrong characters stay."""

import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from essaygrader.handwriting.imaging import Grey
from essaygrader.handwriting.networks import RECOGNISER, load, run

HEIGHT = 48
NARROWEST, WIDEST = 320, 4800
SURE = 0.9
FOREIGN = 0.2
LIKE_DIGITS = str.maketrans("Oo〇○Il|", "0000111")
NOTHING = 0
"""The class that the network gives between characters."""


class Character(NamedTuple):
    text: str
    confidence: float
    place: float
    """In the strip's pixels."""


def recognise(strip: Grey, alphabet: str = "") -> list[Character]:
    """Only the characters of `alphabet`, or without it those of Japanese."""
    width = int(np.clip(round(strip.shape[1] * HEIGHT / len(strip)), 16, WIDEST))
    image = cv2.resize(strip, (width, HEIGHT), interpolation=cv2.INTER_AREA)
    image = np.pad(image, ((0, 0), (0, max(0, NARROWEST - width))), constant_values=128)
    steps = run(RECOGNISER, image)
    pixels_per_step = image.shape[1] / len(steps) * strip.shape[1] / width

    # The likelihoods are not rescaled, so a second choice keeps its low confidence.
    allowed = _allowed(alphabet)
    likelihoods = steps[:, allowed]
    for column, twin in _twins(alphabet):
        likelihoods[:, column] += steps[:, twin]
    choices = likelihoods.argmax(axis=1)
    if not alphabet:
        weighted = (likelihoods * _weights())[:, 1:].argmax(axis=1) + 1
        choices = np.where(choices == NOTHING, NOTHING, weighted)
    # It saw a character that is not allowed, such as a Chinese form: the nearest one is better than none.
    for step in np.flatnonzero(~np.isin(steps.argmax(axis=1), allowed)).tolist():
        if not choices[max(step - 1, 0) : step + 2].any():
            choices[step] = likelihoods[step, 1:-1].argmax() + 1

    found: list[Character] = []
    for step, choice in enumerate(choices.tolist()):
        if choice != NOTHING:
            confidence = float(likelihoods[step, choice])
            if step and choice == choices[step - 1]:
                found[-1] = found[-1]._replace(confidence=max(found[-1].confidence, confidence))
            else:
                found.append(Character(_classes()[allowed[choice]], confidence, (step + 0.5) * pixels_per_step))
    return found


@cache
def _classes() -> list[str]:
    return ["", *load(RECOGNISER).get_modelmeta().custom_metadata_map["character"].split("\n"), " "]


@cache
def _weights() -> NDArray[Any]:
    """The network learnt many languages, and so takes う for 5 more readily than Japanese warrants."""
    return np.array([FOREIGN if "!" <= _classes()[n] <= "~" else 1 for n in _allowed("")], np.float32)


@lru_cache(maxsize=8)
def _allowed(alphabet: str) -> NDArray[Any]:
    """Indices of classes. Nothing is the first of them, and the space the last."""
    is_wanted = alphabet.__contains__ if alphabet else _is_japanese
    *characters, _space = _classes()
    return np.array([*(n for n, each in enumerate(characters) if not each or is_wanted(each)), len(characters)])


@lru_cache(maxsize=8)
def _twins(alphabet: str) -> list[tuple[int, int]]:
    """Places among the allowed classes, each with a class that looks the same and so takes part of its likelihood."""
    places = {_classes()[each]: place for place, each in enumerate(_allowed(alphabet))} if alphabet else {}
    plain = (unicodedata.normalize("NFKC", each) for each in _classes())
    meant = (each if each in places else each.translate(LIKE_DIGITS) for each in plain)
    return [
        (places[each], n)
        for n, each in enumerate(meant)
        if each.isalnum() and each in places and _classes()[n] not in places
    ]


def _is_japanese(character: str) -> bool:
    """In JIS X 0208 or among its usual symbols, but not Greek, Cyrillic or a piece of a box."""
    code = character.encode("cp932", errors="ignore")
    return bool(code) and code[0] < 0xED and not ("\u0370" <= character <= "\u04ff" or "─" <= character <= "╿")
