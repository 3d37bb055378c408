"""Searching, filtering and sorting one prompt's essays, as a query string asks."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.models import MOST_RATERS, Prompt
from essaygrader.exams.ordering import natural
from essaygrader.exams.rubric import Axis
from essaygrader.marking.outcomes import Status
from essaygrader.pages.teacher.results.listing import searcher, sort_by
from essaygrader.results.rows import EssayRow
from scoring.agreement import round_half_up

LEAST_SURE_SHARE = 1 / 5
FAR_SHARE_OF_SCALE = 1 / 4  # A point, on a scale of 1 to 5.

SELECTIONS = {
    "flagged": _("Flagged by the machine"),
    "unsure": _("The fifth that the machine is least sure of"),
    "far": _("Far from the machine's score"),
    "over": _("Over the length limit"),
    "under": _("Under the length limit"),
    "set_aside": _("Set aside as too short"),
    "corrected": _("Corrected after marking"),
}


def distance(row: EssayRow, key: str) -> float | None:
    """Between people and the machine, before rounding."""
    if row.outcome and row.machine and key in row.machine.values and (means := row.outcome.means_so_far):
        return abs(means[key] - row.machine.values[key])
    return None


def is_far(row: EssayRow, axis: Axis) -> bool:
    return (distance(row, axis.key) or 0) >= (axis.high - axis.low) * FAR_SHARE_OF_SCALE


def _score_in(seat: int, row: EssayRow, key: str) -> int | None:
    return row.marks(seat).get(key)


_STATUS_ORDER = {status: index for index, status in enumerate(Status)}
SORT_KEYS: dict[str, Callable[[EssayRow, str], Any]] = {
    "id": lambda row, key: natural(row.student.code),
    "name": lambda row, key: row.student.name or None,
    "characters": lambda row, key: row.outcome.characters if row.outcome else None,
    **{f"rater{seat}": partial(_score_in, seat) for seat in range(1, MOST_RATERS + 1)},
    "final": lambda row, key: row.outcome.means.get(key) if row.outcome else None,
    "machine": lambda row, key: row.machine.values.get(key) if row.machine else None,
    "uncertainty": lambda row, key: row.machine.likely_errors.get(key) if row.machine else None,
    "distance": distance,
    "points": lambda row, key: row.points,
    "status": lambda row, key: _STATUS_ORDER[row.status],
}
_MOST_TELLING_FIRST = {"unsure": "-uncertainty", "far": "-distance"}


class TableQuery(forms.Form):
    """What the table shows. A value that makes no sense is ignored."""

    q = forms.CharField(required=False)
    axis = forms.CharField(required=False)
    status = forms.ChoiceField(required=False, choices=Status.choices)
    only = forms.ChoiceField(required=False, choices=list(SELECTIONS.items()))
    sort = forms.ChoiceField(required=False, choices=[(sign + key, "") for key in SORT_KEYS for sign in ("", "-")])
    human = forms.IntegerField(required=False)
    machine = forms.IntegerField(required=False)

    def __init__(self, prompt: Prompt, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.prompt = prompt
        self.is_valid()
        self.asked = {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}

    @cached_property
    def shown_axis(self) -> Axis:
        axes = self.prompt.reported_axes
        return next((axis for axis in axes if axis.key == self.asked.get("axis")), axes[0])

    @property
    def order(self) -> str:
        return self.asked.get("sort") or _MOST_TELLING_FIRST.get(self.asked.get("only", ""), "id")

    @property
    def is_narrowed(self) -> bool:
        return bool(self.asked.keys() - {"axis", "sort"})

    def sort_rows(self, rows: Iterable[EssayRow]) -> list[EssayRow]:
        value_of, key = SORT_KEYS[self.order.lstrip("-")], self.shown_axis.key
        return sort_by(rows, lambda row: value_of(row, key), self.order)

    def filter_rows(self, rows: Sequence[EssayRow]) -> Sequence[EssayRow]:
        asked, key = self.asked, self.shown_axis.key
        if "only" in asked:
            rows = _select(rows, asked["only"], self.shown_axis)
        if "status" in asked:
            rows = [row for row in rows if row.status == asked["status"]]
        if "human" in asked or "machine" in asked:
            # The same essays as the agreement report counts.
            rows = [row for row in rows if row.outcome and row.outcome.in_statistics and key in row.final]
        if "human" in asked:
            rows = [row for row in rows if row.final[key] == asked["human"]]
        if "machine" in asked:
            rows = [row for row in rows if _current_score(row, key) == asked["machine"]]
        if "q" in asked:
            texts: dict[int | None, str] = dict(self.prompt.essays.values_list("pk", "text"))
            matches = searcher(asked["q"])
            rows = [row for row in rows if matches(row.student.code, row.student.name, texts.get(row.essay_id, ""))]
        return rows


def _current_score(row: EssayRow, key: str) -> int | None:
    score = row.machine.scores.get(key) if row.machine and not row.machine.is_stale else None
    return None if score is None else round_half_up(score)


def _select(rows: Sequence[EssayRow], selection: str, axis: Axis) -> list[EssayRow]:
    match selection:
        case "flagged":
            return [row for row in rows if row.machine and row.machine.flags]
        case "unsure":
            doubts = [SORT_KEYS["uncertainty"](row, axis.key) for row in rows]
            known = sorted((doubt for doubt in doubts if doubt is not None), reverse=True)
            floor = known[math.ceil(len(known) * LEAST_SURE_SHARE) - 1] if known else 0
            return [row for row, doubt in zip(rows, doubts, strict=True) if doubt is not None and doubt >= floor]
        case "far":
            return [row for row in rows if is_far(row, axis)]
        case "set_aside":
            return [row for row in rows if row.is_set_aside]
        case "corrected":
            return [row for row in rows if row.outcome and row.outcome.corrected_since_marked]
        case _:
            return [row for row in rows if row.length_fault == selection]
