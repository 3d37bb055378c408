"""The rubric editor: a form for each axis."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from essaygrader.exams.rubric import MACHINE_AXES, Axis

MOST_AXES = 12
HIGHEST_SCORE = 100
LEVEL = re.compile(r"(\d{1,3})\s*点?(?:\s*[:：.．、)）]|\s)\s*(.*)")


class AxisForm(forms.Form):
    key = forms.CharField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(label=_("Name of the axis"), max_length=40)
    description = forms.CharField(label=_("What it asks"), max_length=300, required=False)
    low = forms.IntegerField(label=_("Lowest score"), min_value=0, max_value=HIGHEST_SCORE - 1, initial=1)
    high = forms.IntegerField(label=_("Highest score"), min_value=1, max_value=HIGHEST_SCORE, initial=5)
    weight = forms.FloatField(label=_("Weight"), min_value=0, max_value=1000, initial=1)
    follows = forms.ChoiceField(
        label=_("Machine score beside it"), choices={"": _("None: people only"), **MACHINE_AXES}, required=False
    )
    levels = forms.CharField(
        label=_("What earns each score"),
        help_text=_("One to a line, such as “5: States all the main points.” Scores may be left out."),
        max_length=10_000,
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )

    def clean_weight(self) -> float:
        return round(self.cleaned_data["weight"], 6)

    def clean_levels(self) -> dict[str, str]:
        levels: dict[str, str] = {}
        for line in filter(None, map(str.strip, self.cleaned_data["levels"].splitlines())):
            if not (match := LEVEL.fullmatch(line)):
                raise forms.ValidationError(gettext("Begin this line with its score: %(line)s") % {"line": line[:40]})
            score = str(int(match[1]))
            levels[score] = f"{levels.get(score, '')} {match[2]}".strip()
        return {score: text for score, text in levels.items() if text}

    def clean(self) -> None:
        low, high = self.cleaned_data.get("low"), self.cleaned_data.get("high")
        if low is None or high is None:
            return
        if low >= high:
            self.add_error("high", gettext("The highest score must be above the lowest."))
        elif outside := [score for score in self.cleaned_data.get("levels", ()) if not low <= int(score) <= high]:
            self.add_error("levels", gettext("%(score)s is not on the scale.") % {"score": outside[0]})


class BaseRubricForm(forms.BaseFormSet):
    def __init__(self, current: Sequence[Axis], data: QueryDict | None = None) -> None:
        super().__init__(data, initial=[_as_typed(axis) for axis in current], prefix="axis")
        self.current = current

    def add_fields(self, form: forms.Form, index: int | None) -> None:
        super().add_fields(form, index)
        form.fields["DELETE"].label = _("Remove this axis")

    def clean(self) -> None:
        if any(self.errors):
            return
        axes = self.axes
        if not axes:
            raise forms.ValidationError(gettext("A rubric needs at least one axis."))
        if len({axis.name for axis in axes}) < len(axes):
            raise forms.ValidationError(gettext("Each axis needs a name of its own."))
        if not sum(axis.weight for axis in axes):
            raise forms.ValidationError(gettext("At least one axis needs a weight above 0."))

    @property
    def axes(self) -> list[Axis]:
        unused, axes = {axis.key for axis in self.current}, []
        for form in self.forms:
            fields = dict(form.cleaned_data)
            if fields and not fields.pop("DELETE"):
                # A fresh key, so that no new axis inherits the scores of one that was removed.
                key = fields["key"] if fields["key"] in unused else f"axis-{secrets.token_hex(4)}"
                unused.discard(key)
                axes.append(Axis(**{**fields, "key": key}))
        return axes


def rubric_form(current: Sequence[Axis], data: QueryDict | None = None) -> BaseRubricForm:
    """The axes as they are, and empty forms that the page reveals one at a time."""
    form_class: Any = forms.formset_factory(
        AxisForm, BaseRubricForm, can_delete=True, extra=MOST_AXES, max_num=MOST_AXES, absolute_max=MOST_AXES
    )
    return form_class(current, data)


def _as_typed(axis: Axis) -> dict[str, Any]:
    lines = [f"{score}: {axis.levels[str(score)]}" for score in reversed(axis.scale) if str(score) in axis.levels]
    return {**asdict(axis), "weight": f"{axis.weight:.10g}", "levels": "\n".join(lines)}
