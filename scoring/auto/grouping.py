"""Putting answers that treat a key point alike side by side, so that a person can judge them at one look."""

from collections.abc import Sequence

from scipy.cluster.hierarchy import leaves_list, linkage

from scoring.auto.packing import unit, unpack_directions, unpack_sets
from scoring.types import Measurement


def alike_together(measurements: Sequence[Measurement], point: int) -> list[int]:
    """An order for the answers: by the judge's reading of that key point, or else by their words."""
    if len(measurements) < 3:
        return list(range(len(measurements)))
    prints = [found["prints"] for found in measurements]
    if all("verdicts" in each for each in prints):
        shape = len(prints), len(measurements[0]["chances"]), -1
        states = unpack_directions([each["verdicts"] for each in prints]).reshape(shape)[:, point]
        vectors = states - states.mean(axis=0)
    else:
        vectors = unpack_sets([each["pairs"] for each in prints]).toarray()
    return leaves_list(linkage(unit(vectors), "average")).tolist()
