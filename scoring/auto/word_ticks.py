"""Learning from people's ticks where there is no judge, and verdicts come from words alone."""

import numpy as np

from scoring.auto.ticks import learn_ticks
from scoring.auto.verdicts import CREDIT


def learn_word_ticks(chances: np.ndarray, ticks: np.ndarray, states: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """As `learn_ticks`, but on one scale from missing to covered.

    Words say "partly" when they cannot tell. Taken as a sure verdict, it would hold an answer back while a lenient
    teacher's ticks lifted those that have none of the words past it.
    """
    credit = chances @ CREDIT
    never = np.zeros_like(credit)
    learnt = learn_ticks(np.stack([credit, never, 1 - credit, never], axis=-1), ticks, states, likeness) @ CREDIT
    covered, missing = (2 * learnt - 1).clip(0), (1 - 2 * learnt).clip(0)
    return np.stack([covered, 1 - covered - missing, missing, never], axis=-1)
