"""Whether the machine can be relied on, in one sentence.

It is held against the first rater, just as the second rater is. A final score averages two people and leaves out
the essays in dispute, so it is easier to agree with, and rounding it half up would make any scorer look strict.
"""

from dataclasses import dataclass

from django.db.models import TextChoices
from django.utils.translation import gettext, gettext_lazy

from essaygrader.results.agreement.samples import Sample
from essaygrader.results.agreement.statistics import Figure, against_first, between_raters
from scoring import agreement

FEWEST_ESSAYS = 30
LOWEST_QWK = 0.70
LARGEST_DROP = 0.10
LARGEST_SMD = 0.15


class Fitness(TextChoices):
    MEETS = "meets", gettext_lazy("Meets the criteria")
    SHORT = "short", gettext_lazy("Falls short")
    TOO_FEW = "too_few", gettext_lazy("Too few essays to tell")
    UNKNOWN = "unknown", gettext_lazy("No verdict")


@dataclass(frozen=True)
class Verdict:
    fitness: Fitness
    sentence: str
    machine: Figure
    raters_disagree: bool
    needed: float
    """The QWK that would meet both criteria on it."""


def verdict_on(sample: Sample) -> Verdict:
    """Figures are judged as they are printed, to two decimals, so that a page never calls 0.70 less than 0.70."""
    machine, raters = against_first(sample), between_raters(sample)
    raters_qwk = round(raters.qwk, 2) if raters.qwk is not None and raters.n >= FEWEST_ESSAYS else None
    smd = agreement.smd(sample.first, sample.machine)
    if not machine.n and (sample.marked or not sample.axis.follows):
        fitness, sentence = Fitness.UNKNOWN, machine.reason
    elif machine.n < FEWEST_ESSAYS:
        fitness = Fitness.TOO_FEW
        sentence = gettext("A verdict needs %(fewest)d marked essays; the count so far is %(n)d.")
        sentence %= {"fewest": FEWEST_ESSAYS, "n": machine.n}
    elif machine.qwk is None or smd is None:
        fitness = Fitness.UNKNOWN
        sentence = gettext("The first rater gave every essay the same score, so agreement cannot be measured.")
    else:
        fitness, sentence = judge(round(machine.qwk, 2), raters_qwk, round(smd, 2))
    needed = max(LOWEST_QWK, (raters_qwk or 0) - LARGEST_DROP)
    return Verdict(fitness, sentence, machine, raters_qwk is not None and raters_qwk < LOWEST_QWK, needed)


def judge(qwk: float, raters_qwk: float | None, smd: float) -> tuple[Fitness, str]:
    keeps_up = raters_qwk is not None and round(raters_qwk - qwk, 2) <= LARGEST_DROP
    if qwk < LOWEST_QWK and keeps_up:
        fault = gettext("The machine keeps up with a second rater, but agreement is too low to rely on it.")
    elif qwk < LOWEST_QWK:
        fault = gettext("The machine does not agree with people closely enough to rely on it.")
    elif raters_qwk is not None and not keeps_up:
        fault = gettext("The machine agrees well with people, but clearly less than they agree with each other.")
    elif smd > LARGEST_SMD:
        fault = gettext("The machine agrees well with people, but is more lenient than the first rater.")
    elif smd < -LARGEST_SMD:
        fault = gettext("The machine agrees well with people, but is stricter than the first rater.")
    elif raters_qwk is None:
        return Fitness.MEETS, gettext(
            "The machine agrees well with people, though too few essays are marked twice to compare it with a rater."
        )
    else:
        return Fitness.MEETS, gettext("The machine agrees with people well enough to serve as a check on their marks.")
    return Fitness.SHORT, fault
