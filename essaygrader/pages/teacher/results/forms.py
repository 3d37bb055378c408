from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

import scoring
from essaygrader.exams.rubric import Axis
from essaygrader.pages.teacher.fields import LinesField

MOST_DROPPED_LAYERS = 23
METHOD_CHOICES = [
    (name, name) for name in (*scoring.METHODS, *(f"bert-{n}" for n in range(1, MOST_DROPPED_LAYERS + 1)))
]


class SecondReaderForm(forms.Form):
    machine_gap = forms.FloatField(
        label=_("Gap that calls a second rater"),
        help_text=_("Points between the first rater and the machine's unrounded score, on any axis."),
        min_value=0,
        max_value=1000,
    )
    audit_percent = forms.IntegerField(
        label=_("Share read twice at random (percent)"),
        help_text=_("Agreement between raters is measured on these essays."),
        min_value=1,
        max_value=100,
    )


class RunForm(forms.Form):
    methods = forms.MultipleChoiceField(choices=METHOD_CHOICES, required=False)
    layers = forms.IntegerField(
        label=_("Also run BERT without this many top layers (bert-N)"),
        help_text=_("The paper tried 2. Leave it empty otherwise."),
        min_value=1,
        max_value=MOST_DROPPED_LAYERS,
        required=False,
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            data["methods"] += [f"bert-{data['layers']}"] if data["layers"] else []
            if not data["methods"]:
                raise forms.ValidationError(_("Choose at least one method."))
        return data


class PickForm(forms.Form):
    method = forms.ChoiceField(choices=METHOD_CHOICES)


class AnswerKeyForm(forms.Form):
    recall_floor = forms.FloatField(
        label=_("Recall floor"),
        help_text=_("From 0 to 1: the share of the model answer's words that a right answer must have."),
        min_value=0,
        max_value=1,
    )
    precision_threshold = forms.FloatField(
        label=_("Precision threshold"),
        help_text=_("From 0 to 1: the share of a right answer's words that must be in the model answer."),
        min_value=0,
        max_value=1,
    )
    right_from = forms.IntegerField(label=_("Lowest final score that counts as right"))
    correct_sentences = LinesField(
        label=_("Correct sentences"),
        help_text=_("For a question that is answered by quoting: the sentences to quote, one to a line."),
        required=False,
    )

    def __init__(self, axis: Axis, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        label = self.fields["right_from"].label
        self.fields["right_from"] = forms.IntegerField(label=label, min_value=axis.low + 1, max_value=axis.high)
